// A document at one point in time. A walk in the trap adds to the steps, so
// that the slider and the diagram follow it too.

const ENABLED = 1; // the bit of that mark
const NO_NODE = -1;

// changesBetween lists processes, each with what to XOR into its state and marks.
function changesBetween(from, to) {
  return from.states
    .map((state, process) => [process, state ^ to.states[process], from.marks[process] ^ to.marks[process]])
    .filter(([, state, marks]) => state || marks);
}

const successors = (node) => new Set(node.picks.flatMap((pick) => pick.outcomes.map((outcome) => outcome.to)));

// coinsOf gives an outcome's coin results, a bracket for each process.
const coinsOf = (outcome) => atMost(outcome.coins.map((results) => `(${results ?? ""})`), 8).join("");

class Timeline {
  constructor(model) {
    this.model = model;
    this.steps = model.steps;
    this.ring = model.start; // the configuration before steps[at]
    this.at = 0;
    this.isNetwork = model.links !== undefined;
    this.isTrap = model.nodes.length > 0;
    if (this.isTrap && model.entry === NO_NODE) {
      this.seek(this.steps.length);
      const changes = changesBetween(this.ring, model.nodes[0]);
      this.steps.push({ label: "jump", movers: [], changes, words: "the lead-in does not end in the trap" });
      this.seek(0);
    }
    this.leadIn = this.steps.length;
    this.walk = [Math.max(model.entry, 0)]; // the node after the lead-in, and after each step since
  }

  seek(row) {
    const target = Math.max(0, Math.min(this.steps.length, row));
    for (; this.at < target; this.at++) this.toggle(this.steps[this.at]);
    for (; this.at > target; this.at--) this.toggle(this.steps[this.at - 1]);
  }

  // toggle takes a step, or takes it back.
  toggle(step) {
    for (const [process, state, marks] of step.changes ?? []) {
      this.ring.states[process] ^= state;
      this.ring.marks[process] ^= marks;
    }
  }

  nodeName(node) {
    return this.model.nodeNoun[0] + node;
  }

  get node() {
    return this.isTrap && this.at >= this.leadIn ? this.walk[this.at - this.leadIn] : NO_NODE;
  }

  // The daemon takes a node's picks in turn.
  get duePick() {
    const node = this.node;
    if (node === NO_NODE) return undefined;
    const picks = this.model.nodes[node].picks;
    const visits = this.walk.slice(0, this.at - this.leadIn).filter((earlier) => earlier === node).length;
    return picks[visits % picks.length];
  }

  // What happens next: the recorded step or, at the end of a walk, the due pick.
  get upcoming() {
    return this.steps[this.at] ?? this.duePick;
  }

  // take replaces the rest of the walk by one step.
  take(pick, outcome) {
    const coins = pick.outcomes.length > 1 ? ` ${coinsOf(outcome)}` : "";
    this.steps.length = this.at;
    this.walk.length = this.at - this.leadIn + 1;
    this.steps.push({
      label: String(this.at + 1),
      movers: pick.movers,
      actions: pick.actions,
      message: pick.message,
      changes: changesBetween(this.ring, this.model.nodes[outcome.to]),
      words: `${this.nodeName(this.node)}: ${pick.words}${coins} → ${this.nodeName(outcome.to)}`,
    });
    this.walk.push(outcome.to);
    this.seek(this.at + 1);
  }

  // forward takes the next step, tossing the coins if it is a new one.
  forward() {
    const pick = this.duePick;
    if (this.at < this.steps.length || !pick) {
      this.seek(this.at + 1);
      return;
    }
    let rest = Math.random();
    for (const outcome of pick.outcomes) {
      rest -= outcome.probability;
      if (rest < 0 || outcome === pick.outcomes.at(-1)) {
        this.take(pick, outcome);
        return;
      }
    }
  }

  // travel walks to a node of the trap by a shortest way, if there is one.
  travel(target) {
    this.seek(Math.max(this.at, this.leadIn));
    const arrivals = new Map([[this.node, undefined]]);
    for (const from of arrivals.keys()) {
      for (const pick of this.model.nodes[from].picks) {
        for (const outcome of pick.outcomes) {
          if (!arrivals.has(outcome.to)) arrivals.set(outcome.to, { from, pick, outcome });
        }
      }
    }
    const way = [];
    for (let arrival = arrivals.get(target); arrival; arrival = arrivals.get(arrival.from)) way.push(arrival);
    for (const { pick, outcome } of way.reverse()) this.take(pick, outcome);
  }

  // doings returns a function that says what a process does next, and by which chosen action.
  doings() {
    const step = this.upcoming;
    const movers = new Map(step?.movers.map((process, i) => [process, step.actions?.[i]]));
    return (process) => {
      if (!movers.has(process)) return { status: this.ring.marks[process] & ENABLED ? "waits" : "idle" };
      return step.fault ? { status: "hit" } : { status: "acts", action: movers.get(process) };
    };
  }

  holds(process, mark) {
    return (this.ring.marks[process] & mark.bit) !== 0;
  }

  valuesOf(process) {
    return this.model.values[this.ring.states[process]];
  }

  describe(process) {
    const { variables, roles, marks } = this.model;
    const facts = this.valuesOf(process).map((value, i) => `${variables[i]} = ${value}`);
    if (roles.length > 0) facts.push(`role ${roles[process]}`);
    if (this.ring.marks[process] & ENABLED) facts.push("enabled");
    facts.push(...marks.filter((mark) => this.holds(process, mark)).map((mark) => `${mark.symbol} ${mark.name}`));
    return `p${process}: ${facts.join(", ")}`;
  }
}
