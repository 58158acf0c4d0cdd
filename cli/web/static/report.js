// Stepping through a hand on the page. `h`, `patch` and `felt` are the phones' own, put before this.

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
    told.replaceChildren(h("small", null, `Step ${at + 1} of ${last + 1}`), lines[at].textContent);
    lines.forEach((line, place) => line.classList.toggle("now", place === at));
  }
  const move = (by) => show(Number(slider.value) + by);

  back.onclick = () => move(-1);
  next.onclick = () => move(1);
  slider.oninput = () => move(0);
  hand.onkeydown = (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by && event.target !== slider) move(by);
  };
  lines.forEach((line, place) => {
    line.onclick = () => {
      show(place);
      slider.scrollIntoView({ block: "start" });
    };
  });
  // The controls come first, so that they stay under the thumb while the table changes size.
  const whole = h("details", null, h("summary", null, "The whole hand in words"));
  story.replaceWith(h(".controls", null, back, slider, next), told, table, whole);
  whole.append(story);
  show(0);
}

function followLink() {
  const hand = document.getElementById(location.hash.slice(1));
  if (!hand || !hand.matches(".hand")) return;
  for (let fold = hand; fold; fold = fold.parentElement.closest("details")) fold.open = true;
  prepare(hand);
  hand.scrollIntoView();
}

for (const hand of document.querySelectorAll(".hand")) {
  hand.addEventListener("toggle", () => prepare(hand));
  prepare(hand);
}
addEventListener("hashchange", followLink);
followLink();
