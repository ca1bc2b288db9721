// The space-time diagram: the rows round the current step, and a window on a large ring.

const MAX_COLUMNS = 64;
const MAX_NETWORK_COLUMNS = 16;
const ALWAYS_WITH_VALUES = 8; // up to this size, wide states scroll
const MAX_ROWS = 17;
const MAX_TALL_ROWS = 11;
// Widths of a row of cells, in characters.
const BESIDE_THE_RING = 64;
const ACROSS_THE_PAGE = 124;

class DiagramView {
  constructor(viewer) {
    this.viewer = viewer;
    this.time = viewer.time;
    this.model = viewer.model;
    const { size, values, marks } = this.model;
    this.start = 0;
    const { isNetwork } = this.time;
    this.span = Math.min(size, isNetwork ? MAX_NETWORK_COLUMNS : MAX_COLUMNS);
    this.longestState = values.reduce((longest, state) => Math.max(longest, state.join().length), 1);
    const width = this.span * (this.longestState + marks.length + 4);
    this.compact = !isNetwork && size > ALWAYS_WITH_VALUES && width > ACROSS_THE_PAGE;
    this.rows = isNetwork || (this.compact && marks.length > 1) ? MAX_TALL_ROWS : MAX_ROWS;
    viewer.part("time-view").classList.toggle("wide", isNetwork || width > BESIDE_THE_RING);
    viewer.part("diagram").classList.toggle("compact", this.compact);
    viewer.part("pan").hidden = this.span === size;
  }

  wrapped(process) {
    const size = this.model.size;
    return ((process % size) + size) % size;
  }

  pan(processes) {
    if (this.span < this.model.size) this.start = this.wrapped(this.start + processes);
  }

  // reveal moves the window to the first of some processes, unless it has one of them.
  reveal(processes) {
    const visible = (process) => this.wrapped(process - this.start) < this.span;
    if (processes.length > 0 && !processes.some(visible)) this.pan(processes[0] - this.start - this.span / 2);
  }

  draw() {
    const time = this.time;
    const now = time.at;
    const processes = range(this.span).map((i) => this.wrapped(this.start + i));
    const first = Math.max(0, Math.min(now - Math.floor(this.rows / 2), time.steps.length + 1 - this.rows));
    const rows = [this.head(processes)];
    for (let row = first; row < first + this.rows && row <= time.steps.length; row++) {
      time.seek(row);
      rows.push(this.row(processes, row === now));
    }
    time.seek(now);
    this.viewer.part("diagram").replaceChildren(...rows);
    this.viewer.part("window").textContent = `p${processes[0]}..p${processes.at(-1)} of ${this.model.size}`;
  }

  head(processes) {
    const head = html("tr", {}, html("th", {}, this.model.stepNoun));
    if (this.time.isNetwork) head.append(html("th", {}));
    const interval = this.compact ? 8 : 1;
    for (let i = 0; i < processes.length; i += interval) {
      head.append(html("th", { colspan: Math.min(interval, processes.length - i) }, `p${processes[i]}`));
      if (this.time.isNetwork) head.append(html("th", {}, linkName(this.model, processes[i])));
    }
    return head;
  }

  row(processes, current) {
    const time = this.time;
    const row = time.at;
    const step = time.steps[row];
    const doing = time.doings();
    const moments = this.viewer.momentsAt(row);
    const notes = moments.map((moment) => html("strong", { "data-kind": moment.kind }, moment.text));
    const attributes = { "data-step": row, "data-kind": moments.at(-1)?.kind, class: current ? "current" : "", onclick: () => this.viewer.go(row) };
    const label = html("th", {}, step?.label ?? (time.isTrap ? time.nodeName(time.node) : "end"));
    const words = html("td", { class: "words" }, ...notes, time.upcoming?.words ?? "");
    if (!time.isNetwork) return html("tr", attributes, label, ...processes.map((process) => this.cell(process, doing(process))), words);
    // The event comes first, since wide fields may push the last column out of view.
    const cells = processes.flatMap((node) => [this.cell(node, doing(node)), html("td", { class: "link" }, ...messageChips(time, node))]);
    return html("tr", attributes, label, words, ...cells);
  }

  cell(process, { status, action }) {
    const time = this.time;
    const state = time.valuesOf(process).join();
    // In a compact cell each mark has a line of its own, so that none hides another.
    const marks = this.model.marks.map((mark) => html("span", { class: mark.class }, time.holds(process, mark) ? mark.symbol : ""));
    const cell = html("div", { class: `cell ${status}` });
    if (this.compact) cell.append(this.longestState <= 2 ? state : "", ...marks);
    else if (time.isNetwork) cell.append(...time.valuesOf(process).map((value, i) => html("div", {}, `${this.model.variables[i]}=${value}`)), ...marks);
    else cell.append(`${state} `, ...marks, action ? html("span", { class: "action" }, action) : "");
    return html("td", { title: time.describe(process), class: process === this.viewer.chosen ? "chosen" : "" }, cell);
  }
}
