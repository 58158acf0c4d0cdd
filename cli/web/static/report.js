// Stepping through a hand on the page to share, with the phones' own felt.

import { h, patch } from "./dom.js";
import { felt, fit } from "./felt.js";

/** A value from the table of pieces that `replays.py` packs. */
function unpack(pieces, number) {
  const piece = pieces[number];
  if (!Array.isArray(piece)) return piece;
  const [keys, ...values] = piece.map((inner) => unpack(pieces, inner));
  return keys ? Object.fromEntries(keys.map((key, at) => [key, values[at]])) : values;
}

function prepare(hand) {
  if (!hand.open || hand.querySelector(".table")) return;
  const { pieces, steps } = JSON.parse(hand.querySelector("script").textContent);
  const story = hand.querySelector(".story");
  const lines = [...story.children];
  const last = lines.length - 1;
  const table = h(".table");
  const cloth = h("div");
  // A shadow tree keeps the felt's styles and the page's apart.
  table.attachShadow({ mode: "open" }).append(document.getElementById("felt").content.cloneNode(true), cloth);
  const told = h("p.told", { "aria-live": "polite" });
  const slider = h("input", { type: "range", min: 0, max: last, value: 0, "aria-label": "Step" });
  const back = h("button", { "aria-label": "Back" }, "‹");
  const next = h("button", { "aria-label": "Next" }, "›");

  function show(step) {
    const at = Math.max(0, Math.min(last, step));
    slider.value = at;
    back.setAttribute("aria-disabled", at === 0);
    next.setAttribute("aria-disabled", at === last);
    patch(cloth, [felt(unpack(pieces, steps[at]))]);
    fit(cloth, 0.6, 1);
    told.replaceChildren(h("small", `Step ${at + 1} of ${last + 1}`), ...lines[at].cloneNode(true).childNodes);
    const proofs = [...lines[at].querySelectorAll("mark")].map((mark) => mark.dataset.card);
    for (const face of cloth.querySelectorAll(".card")) face.classList.toggle("picked", proofs.includes(face.dataset.key));
    lines.forEach((line, place) => line.classList.toggle("now", place === at));
  }
  const move = (by) => show(Number(slider.value) + by);

  back.onclick = () => move(-1);
  next.onclick = () => move(1);
  slider.oninput = () => move(0);
  hand.move = move;
  lines.forEach((line, place) => {
    line.onclick = () => {
      show(place);
      slider.scrollIntoView({ block: "start" });
    };
  });
  // The controls come first, so that they stay under the thumb while the table changes size.
  const whole = h("details", h("summary", "The whole hand in words"));
  const jumps = [...story.querySelectorAll("mark")].map((mark) =>
    h("button.jump", { onclick: () => show(lines.indexOf(mark.parentElement)) }, h("span", ...mark.cloneNode(true).childNodes)));
  story.replaceWith(...jumps, h(".controls", back, slider, next), told, table, whole);
  whole.append(story);
  show(0);
}

// The hand that was last opened or touched.
let chosen;

function openHand(address) {
  const hand = document.getElementById(address.slice(1));
  if (!hand || !hand.matches(".hand")) return;
  for (let fold = hand; fold; fold = fold.parentElement.closest("details")) fold.open = true;
  prepare(hand);
  hand.scrollIntoView();
  chosen = hand;
}

/** The arrow keys step through that hand or, once it is out of sight, through one that is in sight. */
function onKey(event) {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!by || event.altKey || event.metaKey || event.target.matches?.("input")) return;
  const inSight = [...document.querySelectorAll(".hand[open]")].filter((hand) => {
    const { top, bottom, height } = hand.getBoundingClientRect();
    return height && bottom > 0 && top < innerHeight;
  });
  (inSight.includes(chosen) ? chosen : inSight[0])?.move?.(by);
}

for (const hand of document.querySelectorAll(".hand")) {
  hand.addEventListener("toggle", () => prepare(hand));
  hand.addEventListener("click", () => (chosen = hand));
  prepare(hand);
}
// A link to where the address already points changes no hash.
for (const link of document.querySelectorAll("a[href^='#hand-']")) link.onclick = () => openHand(link.hash);
addEventListener("hashchange", () => openHand(location.hash));
addEventListener("keydown", onKey);
openHand(location.hash);
