"use strict";

const PIPS = { S: "♠", H: "♥", D: "♦", C: "♣" };
const SUITS = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };

// Strings become text nodes, so a name is never read as markup.
function make(selector, ...children) {
  const [name, ...classes] = selector.split(".");
  const element = document.createElement(name);
  element.className = classes.join(" ");
  element.append(...children.flat().filter(Boolean));
  return element;
}

function card(code) {
  const [own, standsFor] = code.split("=");
  const rank = own.slice(0, -1);
  const suit = own.slice(-1);
  let drawn, name;
  if (own === "??") {
    [drawn, name] = [make("span.card.back"), "unseen card"];
  } else if (own === "JK") {
    const as = standsFor ? standsFor.slice(0, -1) + (PIPS[standsFor.slice(-1)] || "") : "";
    [drawn, name] = [make("span.card.joker", make("b", "★"), make("i", as)), `joker ${as}`];
  } else if (suit in PIPS) {
    // The selector keeps phones from drawing a suit as an emoji.
    drawn = make(`span.card.${SUITS[suit]}`, make("b", rank), make("i", PIPS[suit] + "\ufe0e"));
    name = `${rank} of ${SUITS[suit]}`;
  } else {
    [drawn, name] = [make("span.card.bare", make("b", rank)), rank];
  }
  drawn.setAttribute("role", "img");
  drawn.setAttribute("aria-label", name);
  return drawn;
}

const cards = (codes) => make("span.cards", codes.split(" ").filter(Boolean).map(card));

function drawArea([title, shape, rows], pieces) {
  const bets = [];
  const spot = (number) => {
    if (number === null) return make("div");
    const [codes, label, notes, marked] = pieces[number];
    if (!codes && !notes.length && shape === "row") return null;
    const onLayout = shape === "layout";
    // A phone has no room for names on a layout, so its bets are listed below it.
    if (onLayout) bets.push(...notes.map((note) => make("em", `${codes.slice(0, -1)}: ${note}`)));
    const said = onLayout ? [] : notes.map((note) => make("em", note));
    const lit = marked || (onLayout && notes.length);
    return make(lit ? "div.spot.marked" : "div.spot", cards(codes), make("small", label), said);
  };
  const spots = make(`div.spots.${shape}`, rows.flat().map(spot));
  if (!spots.children.length) return null;
  spots.style.setProperty("--across", Math.max(...rows.map((row) => row.length)));
  return make(`div.area.as-${shape}`, make("h3", title), spots, make("p.bets", bets));
}

function drawTable({ names, dealer, score, steps, pieces }, at) {
  const [mover, seats, areas, facts, pot] = steps[at];
  const scored = seats.some((number) => pieces[number][3]);
  const seat = (number, place) => {
    const [codes, stack, net, points, note] = pieces[number];
    const about = [place === dealer && "dealer", note, scored && `${score}: ${points}`];
    const change = net > 0 ? make("span.up", ` (+${net})`) : net && make("span.down", ` (−${-net})`);
    return make(
      place === mover ? "div.seat.moved" : "div.seat",
      make(
        "p",
        make("b", make("bdi", names[place])),
        make("small", about.filter(Boolean).join(" · ")),
        make("span.stack", stack === null ? "" : String(stack), change),
      ),
      codes && cards(codes),
    );
  };
  const said = [`Pot ${pot}`, ...pieces[facts]].map((fact) => make("span", fact));
  return [
    make("p.facts", said),
    make("div.areas", areas.map((number) => drawArea(pieces[number], pieces))),
    ...seats.map(seat),
  ];
}

function prepare(hand) {
  if (!hand.open || hand.querySelector(".felt")) return;
  const data = JSON.parse(hand.querySelector("script").textContent);
  const story = hand.querySelector(".story");
  const lines = [...story.children];
  const last = lines.length - 1;
  const felt = make("div.felt");
  const told = make("p.told");
  const slider = Object.assign(make("input"), { type: "range", min: 0, max: last, value: 0 });
  const back = make("button", "‹");
  const next = make("button", "›");
  slider.setAttribute("aria-label", "Step");
  back.setAttribute("aria-label", "Back");
  next.setAttribute("aria-label", "Next");
  told.setAttribute("aria-live", "polite");

  function show(step) {
    const at = Math.max(0, Math.min(last, step));
    slider.value = at;
    back.setAttribute("aria-disabled", at === 0);
    next.setAttribute("aria-disabled", at === last);
    felt.replaceChildren(...drawTable(data, at));
    told.replaceChildren(make("small", `Step ${at + 1} of ${last + 1}`), lines[at].textContent);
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
  const whole = make("details", make("summary", "The whole hand in words"));
  story.replaceWith(make("div.controls", back, slider, next), told, felt, whole);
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
