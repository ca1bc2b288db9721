"use strict";
// The viewer of one document. Text from the model only ever becomes text
// nodes, never markup.

const byId = (id) => document.getElementById(id);
const model = JSON.parse(byId("model").textContent);
const MAX_PROCESSES = 96; // a wider ring is seen through a window on the action
const MAX_ROWS = 17;
const MAX_NODES = 12;
const MAX_BUTTONS = 64;

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") element.addEventListener("click", value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS(byId("ring").namespaceURI, tag), attributes, children);
const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

// Time. The ring holds the configuration before steps[at]. A walk in the trap
// adds to the steps, so that the slider and the diagram follow it too.

const steps = model.steps;
const ring = model.start;
let at = 0;

function seek(target) {
  target = Math.max(0, Math.min(steps.length, target));
  while (at !== target) {
    const step = at < target ? steps[at++] : steps[--at];
    for (const [process, state, marks] of step.changes) {
      ring.states[process] ^= state;
      ring.marks[process] ^= marks;
    }
  }
}

function changesBetween(from, to) {
  return from.states
    .map((state, process) => [process, state ^ to.states[process], from.marks[process] ^ to.marks[process]])
    .filter(([, state, marks]) => state || marks);
}

const isTrap = model.nodes.length > 0;
if (isTrap && model.entry < 0) {
  seek(steps.length);
  steps.push({ label: "jump", movers: [], changes: changesBetween(ring, model.nodes[0]), words: "the lead-in does not end in the trap" });
  seek(0);
}
const leadIn = steps.length;
const walk = [Math.max(model.entry, 0)]; // the node after the lead-in, and after each step since
const currentNode = () => (isTrap && at >= leadIn ? walk[at - leadIn] : -1);

// The daemon takes a node's picks in turn.
function duePick() {
  const node = currentNode();
  if (node < 0) return undefined;
  const picks = model.nodes[node].picks;
  const visits = walk.slice(0, at - leadIn).filter((earlier) => earlier === node).length;
  return picks[visits % picks.length];
}

function take(pick, outcome) {
  const from = currentNode();
  steps.length = at;
  walk.length = at - leadIn + 1;
  steps.push({
    label: String(at + 1),
    movers: pick.movers,
    changes: changesBetween(ring, model.nodes[outcome.to]),
    words: `n${from}: ${pick.words}; ${outcome.coins} → n${outcome.to}`,
  });
  walk.push(outcome.to);
  go(at + 1);
}

function forward() {
  const pick = duePick();
  if (at < steps.length || !pick) return go(at + 1);
  let rest = Math.random();
  take(pick, pick.outcomes.find((outcome) => (rest -= outcome.probability) < 0) ?? pick.outcomes[0]);
}

// What happens next: the recorded step or, at the end of a walk, the due pick.
const upcoming = () => steps[at] ?? duePick();

function statuses() {
  const step = upcoming();
  const movers = new Set(step?.movers);
  return (process) => {
    if (movers.has(process)) return step.fault ? "fault" : "acts";
    return ring.marks[process] & 1 ? "waits" : "idle";
  };
}

const marksOf = (process) => model.marks.map((_, mark) => mark).filter((mark) => ring.marks[process] & (2 << mark));
const markClass = (mark) => `m${mark % 4}`;
const stateOf = (process) => model.texts[ring.states[process]];

function describe(process) {
  const role = model.roles?.length ? [`role ${model.roles[process]}`] : [];
  return [`p${process}: ${stateOf(process)}`, ...role, ...marksOf(process).map((mark) => model.marks[mark])].join("; ");
}

let windowStart = 0;
function visibleProcesses() {
  const span = Math.min(model.size, MAX_PROCESSES);
  const inWindow = (process) => (process - windowStart + model.size) % model.size < span;
  const movers = upcoming()?.movers ?? [];
  if (movers.length > 0 && !movers.some(inWindow)) windowStart = (movers[0] - span / 2 + model.size) % model.size;
  return Array.from({ length: span }, (_, i) => (windowStart + i) % model.size);
}

// The ring.

function onCircle(turns, radius) {
  const angle = 2 * Math.PI * turns;
  return { x: radius * Math.sin(angle), y: -radius * Math.cos(angle) };
}

const longestText = model.texts.reduce((longest, text) => Math.max(longest, text.length), 1);

// wrap breaks a state after commas, into lines of at most width where it can.
function wrap(text, width) {
  const lines = [];
  for (const value of text.split(/(?<=,)/)) {
    if (lines.length > 0 && lines.at(-1).length + value.length <= width) lines[lines.length - 1] += value;
    else lines.push(value);
  }
  return lines;
}

// fit finds the line width that gives the largest type in a circle.
function fit(texts, radius) {
  let best = { fontSize: 0 };
  for (let width = Math.min(longestText, 24); width > 0; width--) {
    const diagonals = texts.map((text) => wrap(text, width))
      .map((lines) => Math.hypot(0.62 * Math.max(...lines.map((line) => line.length)), 1.1 * lines.length - 0.4));
    const fontSize = Math.min(15, (2 * radius - 5) / Math.max(...diagonals));
    if (fontSize > best.fontSize) best = { fontSize, width };
  }
  return best;
}

// The type suits the longest states, so that it keeps its size from step to step.
const longestTexts = [...model.texts].sort((a, b) => b.length - a.length).slice(0, 64);
const roleOf = (process) => model.roles?.[process] ?? 0;

function drawRing(processes) {
  const status = statuses();
  const whole = processes.length === model.size;
  const slots = whole ? processes.length : processes.length + 6;
  const track = processes.length > 16 ? 195 : processes.length > 8 ? 165 : 150;
  const radius = Math.min(processes.length > 8 ? 36 : 48, (Math.PI * track) / slots - 1.5);
  const roomy = radius >= 18;
  const { fontSize, width } = fit(longestTexts, radius);
  const fewRoles = processes.filter(roleOf).length <= 8;
  const parts = [svg("circle", { class: "track", r: track })];
  processes.forEach((process, i) => {
    const turns = (whole ? i : i + 3.5) / slots;
    const { x, y } = onCircle(turns, track);
    const group = svg("g", { "data-process": process }, svg("title", {}, describe(process)));
    group.append(svg("circle", { class: status(process), cx: x, cy: y, r: radius }));
    if (fontSize >= 7) {
      const lines = wrap(stateOf(process), width);
      const text = svg("text", { x, y },
        ...lines.map((line, row) => svg("tspan", { x, y: y + 1.1 * fontSize * (row - (lines.length - 1) / 2) }, line)));
      text.style.fontSize = `${fontSize}px`;
      group.append(text);
    }
    if (slots <= 32 || process % (model.size > 1000 ? 10 : 5) === 0 || fewRoles && roleOf(process)) {
      const place = onCircle(turns, track + radius + (roleOf(process) ? 22 : 16));
      const shift = roleOf(process) ? 6 : 0;
      group.append(svg("text", { class: roomy ? "soft" : "soft small", x: place.x, y: place.y - shift }, `p${process}`));
      if (shift) group.append(svg("text", { class: "role small", x: place.x, y: place.y + shift }, `role ${roleOf(process)}`));
    }
    marksOf(process).forEach((mark, held) => {
      // On a crowded ring each mark keeps to a circle of its own.
      const place = onCircle(turns, track - radius - 13 - 15 * (roomy ? held : mark));
      group.append(svg("text", { class: markClass(mark), ...place }, model.symbols[mark]));
    });
    parts.push(group);
  });
  if (!whole) parts.push(svg("text", { class: "soft" }, `p${processes[0]}..p${processes.at(-1)} of ${model.size}`));
  byId("ring").replaceChildren(...parts);
  byId("next").textContent = upcoming() ? `next: ${upcoming().words}` : "the last configuration";
}

// The space-time diagram: the rows round the current step.

function diagramHead(processes, compact) {
  const head = html("tr", {}, html("th", {}, "step"));
  const every = compact ? 8 : 1;
  for (let i = 0; i < processes.length; i += every) {
    head.append(html("th", { colspan: Math.min(every, processes.length - i) }, `p${processes[i]}`));
  }
  return head;
}

function diagramRow(processes, compact, current) {
  const row = at;
  const status = statuses();
  const cells = processes.map((process) => {
    const marks = marksOf(process).map((mark) => html("span", { class: markClass(mark) }, model.symbols[mark]));
    const content = compact ? marks.slice(-1) : [stateOf(process), ...(marks.length ? [" ", ...marks] : [])];
    if (compact && model.marks.length === 0 && longestText <= 2) content.push(stateOf(process));
    return html("td", { class: status(process), title: describe(process) }, ...content);
  });
  const label = steps[at]?.label ?? (isTrap ? `n${currentNode()}` : "end");
  return html("tr", { "data-step": row, class: current ? "current" : "", onclick: () => go(row) },
    html("th", {}, label), ...cells, html("td", { class: "words" }, steps[at]?.words ?? ""));
}

function drawDiagram(processes) {
  const now = at;
  const compact = processes.length * (longestText + model.marks.length + 4) > 150;
  const first = Math.max(0, Math.min(now - (MAX_ROWS >> 1), steps.length + 1 - MAX_ROWS));
  const rows = [diagramHead(processes, compact)];
  for (let row = first; row < first + MAX_ROWS && row <= steps.length; row++) {
    seek(row);
    rows.push(diagramRow(processes, compact, row === now));
  }
  seek(now);
  byId("hint").textContent = compact ? "A cell has room for one mark. Point at it for its values and all its marks." : "";
  byId("diagram").className = compact ? "compact" : "";
  byId("diagram").replaceChildren(...rows);
}

// The trap: all of a small one, or the nodes nearest the current one.

const successors = (node) => new Set(model.nodes[node].picks.flatMap((pick) => pick.outcomes.map((outcome) => outcome.to)));

function neighbourhood(centre) {
  const nodes = new Set([model.nodes.length <= MAX_NODES ? walk[0] : centre]);
  for (const node of nodes) {
    for (const next of successors(node)) if (nodes.size < MAX_NODES) nodes.add(next);
  }
  if (model.nodes.length <= MAX_NODES) model.nodes.forEach((_, node) => nodes.add(node));
  return [...nodes];
}

const NODE_RADIUS = 23;

function edgePath(from, to) {
  const towards = (point, target) => {
    const scale = (NODE_RADIUS + 2) / Math.hypot(target.x - point.x, target.y - point.y);
    return `${point.x + (target.x - point.x) * scale} ${point.y + (target.y - point.y) * scale}`;
  };
  if (from === to) {
    const [a, b] = [-0.085, 0.085].map((turn) => {
      const offset = onCircle(from.turns + turn, 72);
      return { x: from.x + offset.x, y: from.y + offset.y };
    });
    return `M${towards(from, a)}C${a.x} ${a.y} ${b.x} ${b.y} ${towards(from, b)}`;
  }
  // Bending inwards clears the nodes between; bending to one side keeps an
  // edge apart from its reverse.
  const inwards = Math.hypot(to.x - from.x, to.y - from.y) > 110 ? 0.2 : 0.5;
  const bend = { x: (from.x + to.x) * inwards + (to.y - from.y) * 0.12, y: (from.y + to.y) * inwards - (to.x - from.x) * 0.12 };
  return `M${towards(from, bend)}Q${bend.x} ${bend.y} ${towards(to, bend)}`;
}

function drawGraph(node, seen) {
  const nodes = neighbourhood(node < 0 ? walk[0] : node);
  const places = new Map(nodes.map((n, i) => [n, { turns: i / nodes.length, ...onCircle(i / nodes.length, nodes.length > 1 ? 165 : 0) }]));
  const parts = ["tip", "open-tip"].map((id) =>
    svg("marker", { id, viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 10, markerHeight: 10, markerUnits: "userSpaceOnUse", orient: "auto" },
      svg("path", { d: "M0 0L8 4L0 8z" })));
  for (const from of [...nodes].sort((a, b) => (a === node) - (b === node))) {
    for (const to of successors(from)) {
      if (places.has(to)) parts.push(svg("path", { class: from === node ? "edge open" : "edge", d: edgePath(places.get(from), places.get(to)) }));
    }
  }
  const picks = node < 0 ? [] : model.nodes[node].picks;
  for (const [n, { x, y }] of places) {
    const pick = picks.find((candidate) => candidate.outcomes.some((outcome) => outcome.to === n));
    const choice = pick ? { class: "choice", onclick: () => take(pick, pick.outcomes.find((outcome) => outcome.to === n)) } : {};
    const style = n === node ? "acts" : seen.has(n) ? "seen" : "idle";
    parts.push(svg("g", { "data-node": n, ...choice },
      svg("circle", { class: style, cx: x, cy: y, r: NODE_RADIUS }), svg("text", { x, y }, `n${n}`)));
  }
  byId("graph").replaceChildren(...parts);
  byId("scope").textContent = nodes.length < model.nodes.length
    ? `The graph shows the nearest ${nodes.length} of ${model.nodes.length} nodes, and the arrows between them.` : "";
}

function pickButtons(node) {
  if (node < 0) return [html("p", {}, "The lead-in comes first."), html("button", { onclick: () => go(leadIn) }, "Skip to the trap")];
  const { picks, counts } = model.nodes[node];
  const parts = counts ? [html("p", { class: "soft" }, counts)] : [];
  if (picks.length === 0) return [...parts, html("p", {}, `n${node} is terminal: nobody is enabled.`)];
  const due = duePick();
  let buttons = 0;
  for (const pick of [due, ...picks.filter((other) => other !== due)]) {
    if (buttons >= MAX_BUTTONS) break;
    parts.push(html("p", {}, pick === due ? `The daemon's pick at n${node}: ${pick.words}. Choose the coins:` : `Its pick on another visit: ${pick.words}`));
    const shown = pick.outcomes.slice(0, MAX_BUTTONS);
    for (const outcome of shown) {
      buttons++;
      parts.push(html("button", { "data-to": outcome.to, onclick: () => take(pick, outcome) },
        outcome.coins, html("span", { class: "soft" }, pick.outcomes.length > 1 ? ` ${outcome.chance}` : ""), ` → n${outcome.to}`));
    }
    if (shown.length < pick.outcomes.length) parts.push(html("p", { class: "soft" }, `A toss also reaches ${count(pick.outcomes.length - shown.length, "more outcome")}.`));
  }
  return parts;
}

function drawTrap() {
  const node = currentNode();
  const seen = new Set(walk.slice(0, Math.max(0, at - leadIn + 1)));
  drawGraph(node, seen);
  byId("picks").replaceChildren(...pickButtons(node));
  byId("tally").textContent = node < 0 ? "" : `Still in the trap after ${count(at - leadIn, "step")}; ${seen.size} of ${count(model.nodes.length, "node")} seen.`;
}

// The page.

function position() {
  if (currentNode() >= 0) return `at n${currentNode()}`;
  if (at === steps.length) return "end";
  return steps[at].fault ? "before a fault" : `before step ${steps[at].label}`;
}

function go(target) {
  seek(target);
  const processes = visibleProcesses();
  drawRing(processes);
  drawDiagram(processes);
  if (isTrap) drawTrap();
  byId("slider").max = steps.length;
  byId("slider").value = at;
  byId("position").textContent = position();
  byId("back").disabled = at === 0;
  byId("forward").disabled = !upcoming();
}

function drawLegend() {
  const key = (sample, meaning) => html("span", {}, sample, ` ${meaning}`);
  const faults = steps.some((step) => step.fault) ? [key(html("i", { class: "fault" }), "hit by a fault")] : [];
  byId("legend").append(
    html("span", {}, model.variables),
    key(html("i", { class: "acts" }), "acts"),
    key(html("i", { class: "waits" }), "enabled, waits"),
    ...faults,
    ...model.marks.map((name, mark) => key(html("span", { class: markClass(mark) }, model.symbols[mark]), name)),
    ...model.footnotes.map((note) => html("span", {}, note)));
}

const keys = new Map([
  ["ArrowLeft", () => go(at - 1)],
  ["ArrowRight", forward],
  ["PageUp", () => go(at - 10)],
  ["PageDown", () => go(at + 10)],
  ["Home", () => go(0)],
  ["End", () => go(steps.length)],
]);
for (let i = 0; isTrap && i < 9; i++) keys.set(String(i + 1), () => byId("picks").querySelectorAll("[data-to]")[i]?.click());

document.addEventListener("keydown", (event) => {
  if (!keys.has(event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys.get(event.key)();
});
byId("back").addEventListener("click", () => go(at - 1));
byId("forward").addEventListener("click", forward);
byId("slider").addEventListener("input", (event) => go(Number(event.target.value)));
drawLegend();
go(0);
