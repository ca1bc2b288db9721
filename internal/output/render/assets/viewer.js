// The controls of each viewer on the page, its links and its keys.

const BIG_STRIDE = 10;
// Browsers refuse an address that changes too often, as it would under a held key.
const ADDRESS_DELAY_MS = 150;
let addressTimer;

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
    const keys = [key("", legend.values), key(html("i", { class: "acts" }), legend.acts), key(html("i", { class: "waits" }), "enabled, waits")];
    if (steps.some((step) => step.fault)) keys.push(key(html("i", { class: "hit" }), "hit by a fault"));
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
        this.go(row);
      };
      this.part("moments").append(html("a", { href: this.prefix + id, "data-kind": kind, "data-row": row, onclick }, text));
    }
  }

  listen() {
    const on = (name, event, listener) => this.part(name).addEventListener(event, listener);
    on("first", "click", () => this.go(0));
    on("back", "click", () => this.stride(-1));
    on("forward", "click", () => this.stride(1));
    on("last", "click", () => this.go(this.time.steps.length));
    on("slider", "input", (event) => this.go(event.target.valueAsNumber));
    on("process", "input", (event) => this.choose(event.target.valueAsNumber));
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
    if (node !== NO_NODE) return `at n${node}`;
    if (at === steps.length) return "end";
    return steps[at].fault ? "before a fault" : `before step ${steps[at].label}`;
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
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => history.replaceState(null, "", this.address()), ADDRESS_DELAY_MS);
  }

  go(row) {
    this.change(() => this.time.seek(row));
  }

  stride(steps) {
    if (steps < 0) this.go(this.time.at + steps);
    else this.change(() => range(steps).forEach(() => this.time.forward()));
  }

  nextMoment(direction) {
    const ahead = this.model.moments.filter((moment) => Math.sign(moment.row - this.time.at) === direction);
    if (ahead.length > 0) this.go(ahead.at(direction > 0 ? 0 : -1).row);
  }

  // choose shows a process and keeps it in view. Any other number undoes that.
  choose(process) {
    this.change(() => {
      const exists = Number.isInteger(process) && process >= 0 && process < this.model.size;
      this.chosen = exists ? process : undefined;
      if (exists) this.part("process").value = process;
    });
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
    else if (node !== NO_NODE) place = `n${node}`;
    return this.prefix + place + (this.chosen === undefined ? "" : `/p${this.chosen}`);
  }

  // follow goes where an address says, and reports whether it is one of this viewer's.
  follow(address) {
    if (!address.startsWith(this.prefix)) return false;
    const [place, process] = address.slice(this.prefix.length).split("/");
    const { steps, leadIn, isTrap } = this.time;
    const moment = this.model.moments.find(({ id }) => id === place);
    const row = place === "end" ? leadIn : moment?.row ?? steps.findIndex((step) => `step-${step.label}` === place);
    const isNode = isTrap && /^n\d+$/.test(place);
    if (row < 0 && !isNode) return false;
    if (isNode) this.time.travel(Number(place.slice(1)));
    else this.time.seek(row);
    this.choose(process ? Number(process.slice(1)) : this.chosen);
    return true;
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

  // visibleHeight is how much of the window the viewer fills.
  visibleHeight() {
    const { top, bottom } = this.root.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  }
}

const viewers = [...document.querySelectorAll(".viewer")].map((root) => new Viewer(root));

// The keys go to the viewer with the focus, or else to the one most in view.
function activeViewer() {
  const visible = viewers.filter((viewer) => viewer.visibleHeight() > 0).sort((a, b) => b.visibleHeight() - a.visibleHeight());
  return visible.find((viewer) => viewer.root.contains(document.activeElement)) ?? visible[0];
}

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.type === "number") return;
  const used = activeViewer()?.press(event);
  if (used) event.preventDefault();
});

function followAddress() {
  clearTimeout(addressTimer);
  for (const viewer of viewers) {
    const followed = viewer.follow(location.hash);
    if (followed) viewer.root.scrollIntoView();
  }
}
addEventListener("hashchange", followAddress);
followAddress();
