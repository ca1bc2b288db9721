// A network's messages: between the cells of the diagram, on the ring, and listed under it.

const [RIGHT, LEFT] = [0, 1];
const MAX_LISTED_NODES = 16;

// messagesAfter lists what is between a node and its right neighbour: first the messages
// that go right, and then those that go left, each oldest first.
function messagesAfter(time, node) {
  const { links, size } = time.model;
  const due = time.upcoming?.message;
  return range(links[0].length).flatMap((side) => {
    const sender = side === RIGHT ? node : (node + 1) % size;
    return links[time.ring.states[sender]][side].map((text, place) => {
      const isDue = due?.sender === sender && due.side === side && due.place === place;
      return { text, side, place, fate: isDue ? due.fate : "stays" };
    });
  });
}

const linkName = ({ links, size }, node) => `p${node}${links[0].length > 1 ? "↔" : "→"}p${(node + 1) % size}`;

const messageChips = (time, node) =>
  messagesAfter(time, node).map(({ text, side, fate }) => html("span", { class: `message ${fate}` }, side === RIGHT ? `${text} →` : `← ${text}`));

// messagesOnRing draws each message as an arrowhead beside the track: outside if it goes
// right, inside if it goes left. The oldest is nearest to the node that it is for.
function messagesOnRing({ time, model, track, radius }, node) {
  const messages = messagesAfter(time, node);
  const margin = Math.min(radius / (2 * Math.PI * track), 0.4 / model.size);
  const gap = 1 / model.size - 2 * margin;
  return messages.map(({ text, side, place, fate }) => {
    const onThisSide = messages.filter((other) => other.side === side).length;
    const fromReceiver = (place + 1) / (onThisSide + 1);
    const turns = node / model.size + margin + gap * (side === RIGHT ? 1 - fromReceiver : fromReceiver);
    const { x, y } = onCircle(turns, track + (side === RIGHT ? 11 : -11));
    const transform = `translate(${x} ${y}) rotate(${360 * turns + (side === LEFT ? 180 : 0)})`;
    const group = svg("g", { class: `message ${fate}` }, svg("title", {}, text), svg("path", { d: "M-9 -7H3L11 0L3 7H-9z", transform }));
    // Only the values of a short message fit beside it. The list under the ring has them all.
    const values = lastDigits(text).replace(/[{}]|[^{ =]+=/g, "");
    if (values.length <= 10 && model.size * onThisSide <= 12) {
      group.append(svg("text", onCircle(turns, track + (side === RIGHT ? 1 : -1) * (28 + 4 * values.length)), values));
    }
    return group;
  });
}

// linkList spells out the nodes in the diagram's window, each with the link after it.
function linkList({ time, model, viewer }) {
  const nodes = range(Math.min(model.size, MAX_LISTED_NODES)).map((i) => viewer.diagram.wrapped(viewer.diagram.start + i));
  return html("div", { class: "links" }, ...nodes.flatMap((node) => {
    const chips = messageChips(time, node);
    return [html("div", {}, time.describe(node)), html("div", { class: "link" }, html("span", { class: "soft" }, `${linkName(model, node)} `), ...(chips.length > 0 ? chips : ["empty"]))];
  }));
}
