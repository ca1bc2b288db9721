// The whole ring. On a very large one, a circle stands for several neighbours.

const MAX_CIRCLES = 256;
const LEAST_TYPE = 12; // smaller values are written outside the circles, along spokes
const SPOKE_TYPE = 13;
const MAX_HOLDERS = 12; // named under the ring, for each mark
const STATUSES = ["hit", "acts", "waits", "idle"]; // a shared circle shows the first that applies

// wrapValues breaks a state into lines of at most width characters, where it can.
function wrapValues(values, width) {
  const lines = [];
  values.forEach((value, i) => {
    const text = i < values.length - 1 ? `${value},` : value;
    if (lines.length > 0 && lines.at(-1).length + text.length <= width) lines[lines.length - 1] += text;
    else lines.push(text);
  });
  return lines;
}

const LINE_HEIGHT = 1.1; // these two are in units of the font's size
const CHARACTER_WIDTH = 0.62;

// fitType finds the line width that gives the longest states the largest type in a circle.
function fitType(states, radius) {
  const longest = [...states].sort((a, b) => b.join().length - a.join().length).slice(0, 64);
  let best = { fontSize: 0 };
  for (let width = 24; width > 0; width--) {
    const diagonals = longest.map((values) => {
      const lines = wrapValues(values, width);
      const columns = Math.max(1, ...lines.map((line) => line.length));
      return Math.hypot(CHARACTER_WIDTH * columns, LINE_HEIGHT * lines.length - 0.4);
    });
    const fontSize = Math.min(18, (2 * radius - 4) / Math.max(...diagonals));
    if (fontSize > best.fontSize) best = { fontSize, width };
  }
  return best;
}

class RingView {
  constructor(viewer) {
    this.viewer = viewer;
    this.time = viewer.time;
    this.model = viewer.model;
    this.share = Math.ceil(this.model.size / MAX_CIRCLES); // processes a circle
    this.circles = Math.ceil(this.model.size / this.share);
    this.setTrack(this.circles > 16 ? 190 : this.circles > 8 ? 165 : 150);
    if (this.time.isNetwork) this.radius = Math.min(this.radius, (1.6 * this.track) / this.circles); // messages need the other half
    this.states = this.model.values.map((values) => values.map(lastDigits));
    this.type = fitType(this.states, this.radius);
    this.spoke = this.type.fontSize < LEAST_TYPE ? this.makeRoomForSpokes() : 0;
    this.nameInterval = this.circles <= 24 ? 1 : 5 * Math.ceil(this.circles / 80);
    this.fewRoles = this.roomy || this.model.roles.filter((role) => role !== 0).length <= 8;
  }

  setTrack(track) {
    this.track = track;
    this.radius = Math.max(1.5, Math.min(this.circles > 8 ? 36 : 48, (Math.PI * track) / this.circles - 1.5));
    this.roomy = this.radius >= 18;
  }

  // makeRoomForSpokes shrinks the ring, and returns the length of a spoke, or 0 if they would not fit.
  makeRoomForSpokes() {
    const [outermost, leastTrack] = [206, 90];
    const spoke = CHARACTER_WIDTH * SPOKE_TYPE * this.states.reduce((longest, values) => Math.max(longest, values.join().length), 1) + 4;
    const rim = outermost - spoke;
    const track = rim - Math.min(20, (Math.PI * rim) / this.circles);
    if (track < leastTrack || (2 * Math.PI * rim) / this.circles < SPOKE_TYPE) return 0;
    this.setTrack(track);
    this.radius = Math.min(this.radius, 20);
    return spoke;
  }

  draw() {
    const doing = this.time.doings();
    const circles = range(this.circles).map((circle) => this.circle(circle, doing));
    const { isNetwork } = this.time;
    const messages = isNetwork && this.share === 1 ? range(this.circles).flatMap((node) => messagesOnRing(this, node)) : [];
    this.viewer.part("ring").replaceChildren(...this.windowArc(), svg("circle", { class: "track", r: this.track }), ...circles, ...messages);
    const next = this.time.upcoming;
    this.viewer.part("next").textContent = next ? `next: ${next.words}` : "the last configuration";
    const noValues = !isNetwork && this.spoke === 0 && this.type.fontSize < LEAST_TYPE;
    const hint = noValues ? [html("p", { class: "soft" }, "The values do not fit here. Click a process to see its own.")] : [];
    replaceButtons(this.viewer.part("census"), [...this.model.marks.map((mark) => this.census(mark)), ...hint, ...(isNetwork ? [linkList(this)] : [])]);
  }

  // windowArc shades the processes that the diagram shows, unless it shows them all.
  windowArc() {
    const { start, span } = this.viewer.diagram;
    if (span === this.model.size) return [];
    const places = this.circles * this.share;
    const from = onCircle(start / places, this.track);
    const to = onCircle((start + Math.max(span - 1, this.share)) / places, this.track);
    const large = span - 1 > places / 2 ? 1 : 0;
    return [svg("path", { class: "arc", d: `M${from.x} ${from.y}A${this.track} ${this.track} 0 ${large} 1 ${to.x} ${to.y}` })];
  }

  circle(circle, doing) {
    const first = circle * this.share;
    const processes = range(Math.min(this.share, this.model.size - first)).map((i) => first + i);
    const statuses = new Set(processes.map((process) => doing(process).status));
    const marks = this.model.marks.filter((mark) => processes.some((process) => this.time.holds(process, mark)));
    const turns = circle / this.circles;
    const { x, y } = onCircle(turns, this.track);
    const group = svg("g", { "data-process": first, onclick: () => this.viewer.choose(first) },
      svg("title", {}, this.share === 1 ? this.time.describe(first) : `p${first}..p${processes.at(-1)}`),
      svg("circle", { class: STATUSES.find((status) => statuses.has(status)), cx: x, cy: y, r: this.radius }));
    if (this.spoke > 0) group.append(this.valuesOnSpoke(first, turns));
    else if (this.type.fontSize >= LEAST_TYPE) group.append(this.values(first, x, y));
    if (processes.includes(this.viewer.chosen)) group.append(svg("circle", { class: "chosen", cx: x, cy: y, r: this.radius + 5 }));
    group.append(...this.names(circle, first, turns));
    marks.forEach((mark, held) => {
      // On a crowded ring each mark keeps to a circle of its own.
      const inwards = this.roomy ? 14 + 20 * held : 16 + 14 * this.model.marks.indexOf(mark);
      const place = onCircle(turns, this.track - this.radius - inwards);
      group.append(svg("text", { class: `mark ${mark.class} ${this.roomy ? "" : "small"}`, ...place }, mark.symbol));
    });
    const { action } = doing(first);
    if (action && this.roomy) group.append(svg("text", { class: "action", x, y: y + this.radius - 6 }, action));
    return group;
  }

  values(process, x, y) {
    const { fontSize, width } = this.type;
    const lines = wrapValues(this.states[this.time.ring.states[process]], width);
    const top = y - (LINE_HEIGHT * fontSize * (lines.length - 1)) / 2;
    const text = svg("text", { class: "values" }, ...lines.map((line, i) => svg("tspan", { x, y: top + LINE_HEIGHT * fontSize * i }, line)));
    text.style.fontSize = `${fontSize}px`;
    return text;
  }

  valuesOnSpoke(process, turns) {
    const { x, y } = onCircle(turns, this.track + this.radius + 4);
    const onTheLeft = turns > 0.5;
    const transform = `translate(${x} ${y}) rotate(${360 * turns + (onTheLeft ? 90 : -90)})`;
    const text = svg("text", { class: `values ${onTheLeft ? "ends" : "starts"}`, transform }, this.states[this.time.ring.states[process]].join());
    text.style.fontSize = `${SPOKE_TYPE}px`;
    return text;
  }

  names(circle, process, turns) {
    const role = this.fewRoles ? this.model.roles[process] : 0;
    const named = circle % this.nameInterval === 0 && this.circles - circle >= this.nameInterval / 2; // clear of p0
    if (!named && !role) return [];
    const { x, y } = onCircle(turns, this.track + this.radius + this.spoke + (this.roomy && !role ? 18 : 26));
    if (!role) return [svg("text", { class: "soft small", x, y }, `p${process}`)];
    return [svg("text", { class: "soft small", x, y: y - 7 }, `p${process}`), svg("text", { class: "role small", x, y: y + 7 }, `role ${role}`)];
  }

  // census counts a mark's holders on the whole ring, and offers a way to each of the first.
  census(mark) {
    const holders = range(this.model.size).filter((process) => this.time.holds(process, mark));
    const buttons = holders.slice(0, MAX_HOLDERS).map((process) => html("button", { onclick: () => this.viewer.choose(process) }, `p${process}`));
    return html("p", {}, html("span", { class: mark.class }, mark.symbol), ` ${mark.name}: ${holders.length} of ${this.model.size} `,
      ...buttons, holders.length > MAX_HOLDERS ? " …" : "");
  }
}
