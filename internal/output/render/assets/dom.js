"use strict";
// What the parts of the viewer share. Text from a model only ever becomes text
// nodes, never markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") element.addEventListener("click", value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

const SVG_NAMESPACE = document.querySelector("svg")?.namespaceURI;
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => fill(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);

const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
const range = (length) => Array.from({ length }, (_, i) => i);

// atMost shortens a list, saying how many items are left out.
const atMost = (items, limit) => (items.length > limit ? [...items.slice(0, limit), `+${items.length - limit} more`] : items);

// lastDigits shortens the long numbers in a text. Counters that are close differ at the end.
const lastDigits = (text) => text.replace(/\d{5,}(\d{4})/g, "…$1");

// onCircle goes clockwise from the top.
function onCircle(turns, radius) {
  const angle = 2 * Math.PI * turns;
  return { x: radius * Math.sin(angle), y: -radius * Math.cos(angle) };
}

// replaceButtons redraws a container, and keeps the focus on the button at the same place.
function replaceButtons(container, children) {
  const focused = [...container.querySelectorAll("button")].indexOf(document.activeElement);
  container.replaceChildren(...children);
  const buttons = container.querySelectorAll("button");
  if (focused >= 0) buttons[Math.min(focused, buttons.length - 1)]?.focus({ preventScroll: true });
}
