// What the viewers of a page share: the keyboard, the address and the history.

// Browsers refuse an address that changes too often, as it would under a held key.
const ADDRESS_DELAY_MS = 150;
let addressTimer;
let lastChanged; // the viewer whose address is yet to be written

const viewers = [...document.querySelectorAll(".model")].map((model) => new Viewer(model.closest(".viewer")));
const notice = document.querySelector(".notice.address");

// The keys go to the viewer most in view. One with the focus keeps them while it is nearly as much in view.
function activeViewer() {
  const [most] = [...viewers].sort((a, b) => b.visibleHeight() - a.visibleHeight());
  const focused = viewers.find((viewer) => viewer.root.contains(document.activeElement));
  return focused && focused.visibleHeight() > most.visibleHeight() / 2 ? focused : most;
}

document.addEventListener("keydown", (event) => {
  const viewer = activeViewer();
  const typing = event.target.type === "number" && viewer.root.contains(event.target);
  if (event.altKey || event.ctrlKey || event.metaKey || typing) return;
  if (viewer?.press(event)) event.preventDefault();
});

// remember writes what is shown into the current entry of the history.
function remember() {
  clearTimeout(addressTimer);
  history.replaceState(viewers.map((viewer) => viewer.snapshot()), "", lastChanged?.address());
  lastChanged = undefined;
}

function rememberSoon(viewer) {
  notice.hidden = true;
  lastChanged = viewer;
  clearTimeout(addressTimer);
  addressTimer = setTimeout(remember, ADDRESS_DELAY_MS);
}

// followAddress shows what the address names, or says why it cannot.
function followAddress() {
  const address = location.hash;
  if (address === "" || document.getElementById(address.slice(1))) return;
  // Every address starts as those of the page's own viewer do, and that comes first.
  const viewer = viewers.findLast(({ prefix }) => address.startsWith(prefix));
  const reason = viewer ? viewer.follow(address) : "no counterexample has that name";
  notice.textContent = reason ? `This page has no ${address}: ${reason}.` : "";
  notice.hidden = !reason;
}

// An entry that is new to the page has no snapshots: its address was typed, or is a link's.
function arrive(snapshots) {
  notice.hidden = true;
  if (snapshots?.length === viewers.length) viewers.forEach((viewer, i) => viewer.restore(snapshots[i]));
  else followAddress();
  lastChanged = undefined; // the address is right as it stands
  remember();
}

document.addEventListener("click", (event) => event.target.closest("a") && remember(), { capture: true });
addEventListener("popstate", (event) => arrive(event.state));
arrive(undefined);
