// One document on a page: its controls, its addresses and its keys.

const BIG_STRIDE = 10;

class Viewer {
  constructor(root) {
    this.root = root;
    this.prefix = root.id ? `#${root.id}/` : "#";
    this.model = { marks: [], roles: [], steps: [], nodes: [], moments: [], ...JSON.parse(this.part("model").textContent) };
    this.time = new Timeline(this.model);
    this.chosen = undefined; // the process that the reader asked for
    this.diagram = new DiagramView(this);
    this.views = [this.diagram, new RingView(this)];
    if (this.time.isTrap) this.views.push(new TrapView(this));
    this.drawLegend();
    this.drawMoments();
    this.listen();
    this.followAction();
    this.draw();
  }

  part(name) {
    return this.root.querySelector(`.${name}`);
  }

  momentsAt(row) {
    return this.model.moments.filter((moment) => moment.row === row);
  }

  drawLegend() {
    const { legend, marks, steps } = this.model;
    const key = (sample, meaning) => html("span", {}, sample, ` ${meaning}`);
    const box = (style, meaning) => key(html("i", { class: style }), meaning);
    const keys = this.time.isNetwork
      ? [box("acts", legend.acts), box("waits", "on its way, oldest first"), box("lost", "is lost")]
      : [key("", legend.values), box("acts", legend.acts), box("waits", "enabled, waits")];
    if (steps.some((step) => step.fault)) keys.push(box("hit", "hit by a fault"));
    keys.push(...marks.map((mark) => key(html("span", { class: mark.class }, mark.symbol), mark.name)));
    keys.push(...(legend.footnotes ?? []).map((note) => key("", note)));
    this.part("legend").append(...keys);
  }

  drawMoments() {
    for (const { id, kind, row, text } of this.model.moments) {
      // Left to the browser, the jump would come late and undo a key pressed meanwhile.
      const onclick = (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return; // a new tab or window
        event.preventDefault();
        history.pushState(null, "", this.prefix + id);
        this.jump(row);
      };
      this.part("moments").append(html("a", { href: this.prefix + id, "data-kind": kind, "data-row": row, onclick }, text));
    }
  }

  listen() {
    const on = (name, event, listener) => this.part(name).addEventListener(event, listener);
    on("first", "click", () => this.jump(0));
    on("back", "click", () => this.stride(-1));
    on("forward", "click", () => this.stride(1));
    on("last", "click", () => this.jump(this.time.steps.length));
    on("slider", "input", (event) => this.go(event.target.valueAsNumber));
    on("process", "input", (event) => this.chooseTyped(event.target));
    on("pan-left", "click", () => this.pan(-1));
    on("pan-right", "click", () => this.pan(1));
    this.part("process").max = this.model.size - 1;
  }

  draw() {
    const time = this.time;
    for (const view of this.views) view.draw();
    this.part("slider").max = time.steps.length;
    this.part("slider").value = time.at;
    this.part("position").textContent = this.position();
    this.part("inspector").textContent = this.chosen === undefined ? "" : time.describe(this.chosen);
    // A button that is really disabled would drop the focus.
    this.part("back").ariaDisabled = time.at === 0;
    this.part("forward").ariaDisabled = !time.upcoming;
    for (const link of this.part("moments").children) link.ariaCurrent = Number(link.dataset.row) === time.at;
  }

  position() {
    const { node, steps, at } = this.time;
    if (node !== NO_NODE) return `at ${this.time.nodeName(node)}`;
    if (at === steps.length) return "end";
    return steps[at].fault ? "before a fault" : `before ${this.model.stepNoun} ${steps[at].label}`;
  }

  // followAction keeps the movers in view, unless the reader has chosen a process.
  followAction() {
    this.diagram.reveal(this.chosen === undefined ? this.time.upcoming?.movers ?? [] : [this.chosen]);
  }

  // change does what the reader asked for, and shows the result.
  change(action) {
    action();
    this.followAction();
    this.draw();
    rememberSoon(this);
  }

  go(row) {
    this.change(() => this.time.seek(row));
  }

  // jump goes to a row, and scrolls to it.
  jump(row) {
    this.go(row);
    this.scrollToRow();
  }

  // In a trap, the graph and the buttons matter more than the row.
  scrollToRow() {
    const shown = this.time.node === NO_NODE ? this.part("current") : this.part("tally");
    shown.scrollIntoView({ block: "nearest" });
  }

  stride(steps) {
    if (steps < 0) this.go(this.time.at + steps);
    else this.change(() => range(steps).forEach(() => this.time.forward()));
  }

  nextMoment(direction) {
    const ahead = this.model.moments.filter((moment) => Math.sign(moment.row - this.time.at) === direction);
    if (ahead.length > 0) this.jump(ahead.at(direction > 0 ? 0 : -1).row);
  }

  hasProcess(process) {
    return Number.isInteger(process) && process >= 0 && process < this.model.size;
  }

  // choose shows a process and keeps it in view. With undefined it undoes that.
  choose(process) {
    this.part("process").value = process ?? "";
    this.change(() => (this.chosen = process));
  }

  chooseTyped(input) {
    const exists = this.hasProcess(input.valueAsNumber);
    this.change(() => (this.chosen = exists ? input.valueAsNumber : undefined));
    if (!exists && (input.value !== "" || input.validity.badInput)) {
      this.part("inspector").textContent = `There is no such process: the ring has p0 to p${this.model.size - 1}.`;
    }
  }

  pan(direction) {
    const { start, span } = this.diagram;
    this.diagram.pan((direction * span) / 2);
    this.choose(this.diagram.wrapped(start + ((direction + 1) * span) / 2));
  }

  // address names what is shown, as in #fault-2, #step-12, #n3 or #end/p150.
  address() {
    const { node, steps, at } = this.time;
    const moments = this.momentsAt(at);
    const linked = moments.find((moment) => location.hash === this.prefix + moment.id) ?? moments[0];
    let place = at === steps.length ? "end" : `step-${steps[at].label}`;
    if (linked) place = linked.id;
    else if (node !== NO_NODE) place = this.time.nodeName(node);
    return this.prefix + place + (this.chosen === undefined ? "" : `/p${this.chosen}`);
  }

  // follow goes where an address of this viewer says. If it cannot, it returns the reason.
  follow(address) {
    const [place, process, ...rest] = address.slice(this.prefix.length).split("/");
    const { steps, leadIn, isTrap } = this.time;
    const { moments, nodes, size } = this.model;
    const row = place === "end" ? leadIn : moments.find(({ id }) => id === place)?.row ?? steps.findIndex((step) => `step-${step.label}` === place);
    const node = /^.\d+$/.test(place) && place[0] === this.model.nodeNoun[0] ? Number(place.slice(1)) : Infinity;
    const chosen = process === undefined ? undefined : Number(/^p(\d+)$/.exec(process)?.[1]);
    if (rest.length > 0 || (row < 0 && node >= nodes.length)) {
      const numbered = steps.slice(0, leadIn).filter((step) => !step.fault).length;
      const places = [numbered > 0 ? [`step-1 to step-${numbered}`] : [], "end", isTrap ? [`${this.time.nodeName(0)} to ${this.time.nodeName(nodes.length - 1)}`] : [], atMost(moments.map(({ id }) => id), 6)];
      return `it has ${places.flat().join(", ")}`;
    }
    if (process !== undefined && !this.hasProcess(chosen)) return `the ring has p0 to p${size - 1}`;
    if (row < 0) this.time.travel(node);
    else this.time.seek(row);
    this.choose(chosen);
    this.root.scrollIntoView();
    this.scrollToRow();
    return undefined;
  }

  // snapshot is what the browser's history keeps of the viewer.
  snapshot() {
    return { at: this.time.at, node: this.time.node, chosen: this.chosen };
  }

  restore({ at, node, chosen }) {
    this.time.seek(at);
    if (node !== NO_NODE && node !== this.time.node) this.time.travel(node); // the walk has been replaced since
    this.choose(chosen);
  }

  // press acts on a key, and reports whether it is one of the viewer's. Page Up,
  // Page Down, Home and End are not: they scroll, or move the slider.
  press({ key, shiftKey }) {
    const stride = shiftKey ? BIG_STRIDE : 1;
    const button = [...this.root.querySelectorAll("[data-key]")].find((candidate) => candidate.dataset.key === key);
    if (key === "ArrowLeft") this.stride(-stride);
    else if (key === "ArrowRight") this.stride(stride);
    else if (key === "[") this.nextMoment(-1);
    else if (key === "]") this.nextMoment(1);
    else if (button) button.click();
    else return false;
    return true;
  }

  // visibleHeight is how much of the window the ring and the diagram fill.
  visibleHeight() {
    const { top, bottom } = this.part("views").getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  }
}
