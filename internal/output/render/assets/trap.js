// The trap: all of a small one or the nodes nearest the current one, and the outcomes to choose from.

const MAX_NODES = 12;
const MAX_BUTTONS = 64;
const MAX_EFFECTS = 4; // of each kind, on a button
const NODE_RADIUS = 23;
const GRAPH_RADIUS = 165;

// towards gives the point at a distance from one point, on the way to another.
function towards(point, target, distance) {
  const scale = distance / Math.hypot(target.x - point.x, target.y - point.y);
  return { x: point.x + (target.x - point.x) * scale, y: point.y + (target.y - point.y) * scale };
}

// bendsOf gives the control points of an edge.
function bendsOf(from, to) {
  if (from === to) {
    return [-0.085, 0.085].map((turn) => {
      const offset = onCircle(from.turns + turn, 72);
      return { x: from.x + offset.x, y: from.y + offset.y };
    });
  }
  // Bending inwards clears the nodes between; bending to one side keeps an
  // edge apart from its reverse.
  const inwards = Math.hypot(to.x - from.x, to.y - from.y) > 110 ? 0.25 : 0.5;
  return [{ x: (from.x + to.x) * inwards + (to.y - from.y) * 0.12, y: (from.y + to.y) * inwards - (to.x - from.x) * 0.12 }];
}

function edge(from, to, open) {
  const bends = bendsOf(from, to);
  const tip = towards(to, bends.at(-1), NODE_RADIUS + 2);
  const base = towards(tip, bends.at(-1), 10);
  const side = { x: (tip.y - base.y) * 0.45, y: (base.x - tip.x) * 0.45 };
  const points = (...list) => list.map(({ x, y }) => `${x} ${y}`).join(" ");
  const curve = `M${points(towards(from, bends[0], NODE_RADIUS + 2))}${bends.length > 1 ? "C" : "Q"}${points(...bends, base)}`;
  const head = `M${points(tip, { x: base.x + side.x, y: base.y + side.y }, { x: base.x - side.x, y: base.y - side.y })}z`;
  return svg("g", { class: open ? "open" : "" }, svg("path", { class: "edge", d: curve }), svg("path", { class: "tip", d: head }));
}

// keysOf gives each outcome of a pick its key. Where one coin decides, the key
// is its result. Otherwise it is a letter, which nobody will take for a result.
function keysOf(pick) {
  if (pick.outcomes.length === 1) return [];
  const results = pick.outcomes.map((outcome) => outcome.coins.flat().join(" "));
  return results.every((result) => result.length === 1) ? results : [..."abcdefghijklmnopqrstuvwxyz"];
}

class TrapView {
  constructor(viewer) {
    this.viewer = viewer;
    this.time = viewer.time;
    this.model = viewer.model;
  }

  draw() {
    const { node, walk, at, leadIn } = this.time;
    const seen = new Set(walk.slice(0, Math.max(0, at - leadIn + 1)));
    this.drawGraph(seen);
    replaceButtons(this.viewer.part("picks"), this.choices());
    this.viewer.part("tally").textContent = node === NO_NODE ? ""
      : `Still in the trap after ${count(at - leadIn, this.model.stepNoun)}; ${seen.size} of ${count(this.model.nodes.length, this.model.nodeNoun)} seen.`;
  }

  // shownNodes keeps a small trap still, and follows the walk through a large one.
  shownNodes() {
    const all = this.model.nodes;
    const small = all.length <= MAX_NODES;
    const nodes = new Set([small || this.time.node === NO_NODE ? this.time.walk[0] : this.time.node]);
    for (const node of nodes) {
      for (const next of successors(all[node])) if (nodes.size < MAX_NODES) nodes.add(next);
    }
    if (small) all.forEach((_, node) => nodes.add(node));
    return [...nodes];
  }

  drawGraph(seen) {
    const all = this.model.nodes;
    const current = this.time.node;
    const nodes = this.shownNodes();
    const radius = nodes.length > 1 ? GRAPH_RADIUS : 0;
    const places = new Map(nodes.map((node, i) => [node, { turns: i / nodes.length, ...onCircle(i / nodes.length, radius) }]));
    const parts = [];
    const currentLast = [...nodes].sort((a, b) => (a === current) - (b === current));
    for (const from of currentLast) {
      for (const to of successors(all[from])) {
        if (places.has(to)) parts.push(edge(places.get(from), places.get(to), from === current));
      }
    }
    for (const [node, { x, y }] of places) {
      const style = node === current ? "acts" : seen.has(node) ? "seen" : "idle";
      parts.push(svg("g", { "data-node": node, onclick: () => this.viewer.change(() => this.time.travel(node)) },
        svg("circle", { class: style, cx: x, cy: y, r: NODE_RADIUS }), svg("text", { x, y }, this.time.nodeName(node))));
    }
    this.viewer.part("graph").replaceChildren(...parts);
    this.viewer.part("scope").textContent = nodes.length < all.length
      ? `The graph shows the nearest ${nodes.length} of ${all.length} ${this.model.nodeNoun}s, and the arrows between them.` : "";
  }

  choices() {
    const { node, duePick, leadIn } = this.time;
    if (node === NO_NODE) {
      return [html("p", {}, "The lead-in comes first."), html("button", { onclick: () => this.viewer.go(leadIn) }, "Skip to the trap")];
    }
    const { picks, counts } = this.model.nodes[node];
    const parts = counts ? [html("p", { class: "soft" }, counts)] : [];
    if (picks.length === 0) return [...parts, html("p", {}, `${this.time.nodeName(node)} is terminal: nobody is enabled.`)];
    let room = MAX_BUTTONS;
    for (const pick of [duePick, ...picks.filter((other) => other !== duePick)]) {
      const shown = pick.outcomes.slice(0, room);
      const keys = pick === duePick ? keysOf(pick) : [];
      const { isNetwork } = this.time; // its button tells the event
      const due = `${isNetwork ? "The next event" : "The daemon's pick"} at ${this.time.nodeName(node)}: `;
      parts.push(html("p", {}, pick === duePick ? due : "On another visit: ", isNetwork ? "" : html("span", { class: "action" }, pick.words)));
      parts.push(...shown.map((outcome, i) => this.button(pick, outcome, keys[i])));
      const hidden = pick.outcomes.length - shown.length;
      if (hidden > 0) parts.push(html("p", { class: "soft" }, `A toss also reaches ${count(hidden, "more outcome")}.`));
      room -= shown.length;
    }
    return parts;
  }

  button(pick, outcome, key) {
    const coins = pick.outcomes.length > 1 ? `coins ${coinsOf(outcome)}, chance ${outcome.chance} ` : "";
    const onclick = () => this.viewer.change(() => this.time.take(pick, outcome));
    return html("button", { "data-to": outcome.to, "data-key": key, "aria-keyshortcuts": key, onclick },
      ...(key ? [html("kbd", {}, key), " "] : []),
      html("span", { class: "effects" }, this.time.isNetwork ? pick.words : this.effects(this.model.nodes[outcome.to])),
      html("div", { class: "soft small" }, `${coins}→ ${this.time.nodeName(outcome.to)}`));
  }

  // effects says what differs in a node from the ring as it is.
  effects(node) {
    const { variables, values, marks } = this.model;
    const changed = changesBetween(this.time.ring, node);
    const writes = changed.filter(([, state]) => state).map(([process]) => {
      const before = this.time.valuesOf(process);
      const assignments = values[node.states[process]].flatMap((value, i) => (value === before[i] ? [] : [`${variables[i]} to ${value}`]));
      return `p${process} sets ${assignments.join(", ")}`;
    });
    const phrases = atMost(writes, MAX_EFFECTS);
    for (const mark of marks) {
      const toggled = changed.filter(([, , bits]) => bits & mark.bit).map(([process]) => process);
      const names = (held) => atMost(toggled.filter((p) => this.time.holds(p, mark) === held).map((p) => `p${p}`), MAX_EFFECTS).join(",");
      const losers = names(true);
      const gainers = names(false);
      const name = `${mark.symbol} ${mark.name}`;
      if (losers && gainers) phrases.push(`${name} moves from ${losers} to ${gainers}`);
      else if (losers) phrases.push(`${name} ends at ${losers}`);
      else if (gainers) phrases.push(`${name} begins at ${gainers}`);
    }
    return phrases.join("; ") || "no state changes";
  }
}
