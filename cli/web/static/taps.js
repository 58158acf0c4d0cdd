// Turning taps into one of the lines that the server offered. No rule of any game is known here.

import { card, shown } from "./cards.js";
import { h, redraw, sentence, toast } from "./dom.js";
import { ask, randomHex } from "./link.js";
import { verdictOn } from "./shuffle.js";

const STAKES = [1, 2, 5, 10, 25, 100];
// Milliseconds within which a tap repeats the last, and for which new buttons hold back.
const [DOUBLE_TAP, HOLD] = [350, 900];
const CHIPS = "{chips}";

let table;
// Cards as {face, from, at}; the spots tapped so far; and offers that the same taps could mean.
let [picked, path, choices] = [[], [], []];
let [tool, stake] = ["", 5];
// The amount on the slider, or null for the least allowed.
let amount = null;
let [busy, last, swept, seated] = [false, { at: 0 }, 0, 0];

/** Follow a new view, keeping what was picked if it is still there. */
export function follow(fresh) {
  const same = fresh && table?.hand === fresh.hand;
  const lying = ({ from }) =>
    from === "hand" ? fresh.cards : fresh.draft && fresh.areas.flatMap((area) => area.rows.flat()).find((s) => s?.key === from)?.cards;
  picked = same ? picked.filter((pick) => lying(pick)?.[pick.at] === pick.face) : [];
  if (!same || table.moment !== fresh.moment) [path, choices, amount] = [[], [], null];
  if (fresh && myTurn(fresh) && !(table && myTurn(table))) {
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(40);
  }
  // A call or a deal puts new buttons under fingers that were on their way to the old ones.
  if (table && fresh && table.live !== fresh.live) {
    swept = Date.now();
    setTimeout(redraw, HOLD + 20);
  }
  // The second half of a double tap on one's name would land on the table.
  if (table && fresh && table.seat !== fresh.seat) seated = Date.now();
  table = fresh;
  // The tool never changes under a finger, or a tap meant to lift a bet could place one.
  if (table && !(same && tool && table.live)) tool = tools()[0] ?? "";
}

const myTurn = ({ seats, seat }) => seats[seat]?.acting;
const tools = () => table.tools.map(({ name }) => name).filter((name) => table.offers.some((o) => o.tool === name));
const chosenTool = () => table.tools.find(({ name }) => name === tool);
const faces = () => picked.map((pick) => pick.face);
const sorted = (cards = []) => [...cards].sort().join();
const fitsCards = (offer) => sorted(offer.cards) === sorted(faces()) && picked.every((p) => p.from === "hand");
const change = (how) => () => {
  how();
  redraw();
};

function repeats(tapped) {
  if (Date.now() - Math.max(seated, tapped === last.tapped ? last.at : 0) < DOUBLE_TAP) return true;
  last = { tapped, at: Date.now() };
  return false;
}

async function send(to, line, tapped = line) {
  // The second half of a double tap may land on a new button, so all buttons count as one.
  if (busy || repeats(tapped)) return;
  busy = true;
  const used = picked;
  redraw();
  try {
    const seen = { table: table.table, hand: table.hand, moment: table.moment };
    await ask(to, { ...seen, line, id: randomHex(12) }, to === "move" || to === "deal" ? 4 : 1);
    if (to !== "signal") picked = picked.filter((pick) => !used.includes(pick));
  } catch (error) {
    toast(error.message);
  }
  [busy, path, choices] = [false, [], []];
  redraw();
}

const within = ({ least, most }, chips) => Math.max(least, Math.min(most ?? Infinity, chips ?? least));

/** An offer's line or label with its amount: the chosen chip for a spot, or else the slider's. */
const filled = (offer, text) =>
  offer.amount ? text.replace(CHIPS, offer.spots ? stake : within(offer.amount, amount)) : text;

const take = (offer, tapped) => send(offer.draft ? "draft" : "move", filled(offer, offer.line), tapped);

function pick(face, from, at) {
  const here = (other) => other.from === from && other.at === at;
  const several = table.free || table.draft;
  const marks = { picked: picked.some(here) };
  const toggle = () => {
    if (repeats(`${face} ${from} ${at}`)) return;
    picked = marks.picked ? picked.filter((p) => !here(p)) : [...(several ? picked : []), { face, from, at }];
  };
  return { ...marks, onclick: change(toggle) };
}

function rearrange(to) {
  const moving = picked.filter(({ from }) => from !== to).map(({ face, from }) => `${face} from ${from}`);
  return moving.length > 0 && (() => send("draft", `move ${moving.join(" ")} to ${to}`));
}

/** What the felt asks, to learn which of its parts can be tapped. */
export const taps = {
  spot(key, area) {
    const steps = [...path, key];
    const near = table.offers.filter((offer) =>
      (offer.tool ?? "") === tool && (offer.area ?? area) === area &&
      steps.every((step, at) => offer.spots?.[at] === step));
    if (path.includes(key)) return { picked: true, onclick: change(() => (path = [])) };
    if (!near.length) return {};
    const open = near.filter(fitsCards);
    const whole = open.filter((offer) => offer.spots.length === steps.length);
    const onclick = () => {
      if (!open.length) toast("First tap the card of yours that you will give.");
      else if (whole.length === 1) take(whole[0], key);
      else if (whole.length) choices = whole;
      else path = steps;
      redraw();
    };
    return { open: open.length > 0 && (chosenTool()?.lit ?? true), onclick };
  },
  draftCard: (face, key, at) => (table.draft ? pick(face, key, at) : {}),
  draftTarget(key) {
    const onclick = rearrange(key);
    return table.draft && h("button.target", { onclick, disabled: !onclick }, onclick ? `To ${key}` : key);
  },
};

function hand() {
  const wanted = table.offers.filter((offer) => offer.cards);
  const holds = (offer, cards) => cards.every((face) => offer.cards.includes(face));
  const company = table.free || table.draft ? faces() : [];
  // Where every card is always on offer, none need stand out.
  const choosing = wanted.some((offer) => !offer.spots);
  const cards = table.cards.map((face, at) => {
    const legal = wanted.some((offer) => holds(offer, [...company, face]));
    const marks = legal || table.free || table.draft ? pick(face, "hand", at) : {};
    const dull = (choosing || table.free) && !legal && !table.draft && !marks.picked;
    return card(face, { ...marks, legal: choosing && legal, dull });
  });
  const size = cards.length > 14 ? "many" : cards.length > 5 ? "some" : "few";
  return cards.length > 0 && h(`.hand.${size}`, null, cards);
}

function button(label, onclick, { tone = "plain", line, note, cards } = {}) {
  const disabled = !cards && Date.now() - swept < HOLD;
  return h("button.action", { class: { [tone]: true }, "data-line": line, disabled, onclick },
    label, note && h("small", null, h("bdi", null, note)));
}

function buttons() {
  const fitting = table.offers.filter((offer) => !offer.spots && offer.cards && fitsCards(offer));
  const arranging = table.draft && picked.length > 0;
  const plain = table.offers.filter((offer) => !offer.spots && !offer.cards && !arranging);
  if (table.free && picked.length && !fitting.length) {
    const label = sentence(`${table.free} ${faces().map(shown).join(" ")}`);
    fitting.push({ line: `${table.free} ${faces().join(" ")}`, label });
  }
  const back = table.draft?.laid.length > 0 && picked.every((p) => p.from !== "hand") && rearrange("hand");
  const choosing = !picked.length && table.offers.some((offer) => offer.cards && !offer.spots);
  const row = [
    // It holds the place where Play will appear, so that the button beside it stays put.
    choosing && !table.draft && h(".hint", null, table.free ? "Tap your cards" : "Tap a card"),
    ...(choices.length ? choices : [...fitting, ...plain]).map((offer) =>
      button(filled(offer, offer.label), () => take(offer, "button"), offer)),
    arranging && button("New meld", rearrange("new")),
    back && button("Back to hand", back),
    table.mayDeal && button(busy ? "Shuffling…" : table.hand ? "Deal the next hand" : "Deal",
      () => send("deal", "deal", "button"), { tone: "main", line: "deal" }),
  ];
  return h(".actions", null, row);
}

function rack() {
  const choose = (name) => change(() => ([tool, path, choices] = [name, [], []]));
  const staking = table.offers.some((offer) => offer.amount && offer.spots);
  return tool && [
    h(".tools", null, table.tools.map(({ name }) => h("button", {
      "aria-pressed": String(name === tool),
      disabled: !tools().includes(name),
      onclick: choose(name),
    }, name))),
    staking && h(".stakes", null, STAKES.map((chips) =>
      h(`button.chip.worth${chips}`, {
        "aria-pressed": String(chips === stake),
        onclick: change(() => (stake = chips)),
      }, chips))),
  ];
}

/** Picks the amount for the button that takes one. */
function slider() {
  const range = table.offers.find((offer) => offer.amount && !offer.spots)?.amount;
  if (!range || range.least === range.most) return null;
  const now = within(range, amount);
  const to = (label, chips, name) => h("button", {
    "aria-label": name,
    "aria-pressed": name ? null : String(within(range, chips) === now),
    onclick: change(() => (amount = within(range, chips))),
  }, label);
  const oninput = ({ target }) => change(() => (amount = Number(target.value)))();
  const max = range.most ?? Math.max(100 * range.least, now);
  return h(".slider", null,
    to("−", now - 1, "Less"),
    h("input", { type: "range", min: range.least, max, value: now, "aria-label": "Chips", oninput }),
    to("+", now + 1, "More"),
    range.marks.length > 0 && h(".marks", null, range.marks.map(([label, chips]) => to(label, chips))));
}

function signals() {
  return table.signal && h(".signals", null,
    button(`Signal: ${table.signal}`, () => send("signal", "signal")),
    button("Bluff", () => send("signal", "bluff")));
}

export function waiting({ live, awaits, hand, real }) {
  if (live) return sentence(awaits);
  return real ? "The host records this table" : hand ? `Hand ${hand} is over` : "Ready to deal";
}

function prompt() {
  if (table.draft && picked.length) return "Choose more cards, or where they go";
  if (table.draft?.problems.length) return table.draft.problems[0];
  // With no way on offered, what the table waits for matters more than a hint.
  if (tool && table.offers.some((offer) => offer.tone === "main")) return chosenTool().hint;
  if (table.offers.some((offer) => offer.cards && offer.spots)) {
    return picked.length ? "Now tap the card that you want" : "To swap, tap a card of yours";
  }
  if (!myTurn(table)) return waiting(table);
  return `Your move: ${table.task}`;
}

/** The part of the screen that is this player's alone. */
export function dock() {
  const checked = !table.live && verdictOn(table.hand);
  return h(".dock", { class: { mine: myTurn(table), drafting: table.drafts }, "aria-busy": String(busy) },
    h(".prompt", { role: "status" }, prompt()),
    checked && h(`p.verdict.${checked.grade}`, null, checked.text),
    hand(), rack(), slider(), table.seat >= 0 || table.mayDeal ? buttons() : null, signals());
}
