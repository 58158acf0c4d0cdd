// The part of the screen that is one player's alone: the prompt, their cards and their controls.
// Each control has a place of its own, which is kept while it is not on offer.

import { card } from "./cards.js";
import { h, redraw, sentence, shown, untyped } from "./dom.js";
import { verdictOn } from "./shuffle.js";
import {
  choose, chosen, faces, filled, fitsCards, idle, myTurn, pending, pick, rearrange, send, table, take, tool, usable, within,
} from "./taps.js";

const STAKES = [1, 2, 5, 10, 25, 100];
// Milliseconds for which Deal holds back, so that everyone sees how the hand ended.
const HOLD = 900;
// About how many letters fit on one line of the prompt.
const LINE = 44;
let [wasLive, ended] = [false, 0];

function hand() {
  const wanted = table.offers.filter((offer) => offer.cards);
  const holds = (offer, cards) => cards.every((face) => offer.cards.includes(face));
  const several = table.free || table.draft;
  // Where every card is always on offer, none need stand out.
  const choosing = wanted.some((offer) => !offer.spots);
  const why = choosing ? "That card cannot be played now. Those with a gold edge can." : idle();
  const cards = table.cards.map((face, at) => {
    const legal = wanted.some((offer) => holds(offer, [...(several ? faces() : []), face]));
    const marks = legal || several ? pick(face, "hand", at) : { why };
    const dull = (choosing || table.free) && !legal && !table.draft && !marks.picked;
    return card(face, { ...marks, legal: choosing && legal, dull });
  });
  const size = cards.length > 14 ? "many" : cards.length > 5 ? "some" : "few";
  return cards.length > 0 && table.live && h(`.hand.${size}`, null, cards);
}

const button = (label, onclick, { tone = "plain", line, note, why } = {}) =>
  h("button.action", {
    class: { [tone]: true, named: note, sent: pending.includes(line) },
    "data-line": line,
    "data-why": why,
    "aria-disabled": why && "true",
    onclick: !why && onclick,
  }, label, note && h("small", null, h("bdi", null, note)));

const offered = (offer) => button(filled(offer, offer.label), () => take(offer), offer);
const plain = () => table.offers.filter((offer) => !offer.spots && !offer.cards);

function dealButton() {
  const label = !table.hand ? "Deal" : table.result?.final ? "Start a new game" : "Deal the next hand";
  const why = Date.now() - ended < HOLD && "Too late: that hand has just ended.";
  return button(pending.includes("deal") ? "Shuffling…" : label, () => send("deal", "deal"), { tone: "main", line: "deal", why });
}

/** The button for the chosen cards, or a hint in its place. */
function playButtons() {
  const playing = table.offers.filter((offer) => !offer.spots && offer.cards);
  const fitting = playing.filter(fitsCards);
  if (fitting.length || table.draft) return fitting.map(offered);
  if (table.free && chosen.cards.length) {
    const label = sentence(`${table.free} ${faces().map(shown).join(" ")}`);
    return [offered({ line: `${table.free} ${faces().join(" ")}`, label })];
  }
  const hint = table.free ? "Tap your cards" : "Tap a card";
  return playing.length || table.free ? [h(".hint", { "data-why": `${hint} first.` }, hint)] : [];
}

function buttons() {
  if (table.mayDeal) return h(".actions", null, dealButton());
  if (chosen.offers.length) return h(".actions.asking", null, chosen.offers.map(offered));
  if (table.draft && chosen.cards.length) {
    const back = chosen.cards.every(({ from }) => from !== "hand") && rearrange("hand");
    return h(".actions", null, playButtons(), button("New meld", rearrange("new")), back && button("Back to hand", back));
  }
  const usual = [...playButtons(), ...plain().filter(({ tone }) => tone !== "call").map(offered)];
  const calls = plain().filter(({ tone }) => tone === "call");
  if (!calls.length) return h(".actions", null, usual);
  const [aimed, open] = [true, false].map((named) => calls.filter(({ note }) => Boolean(note) === named).map(offered));
  return [
    h(".actions.shouts", null, h(".actions", null, usual.length ? usual : h(".hint", { "data-why": idle() }, "Waiting")), open),
    aimed.length > 0 && h(".actions.aimed", null, aimed),
  ];
}

/** The tools, and beside the buttons the chips to stake. */
function rack() {
  const staking = !chosen.offers.length && table.offers.some((offer) => offer.amount && offer.spots);
  return [
    h(".tools", null, table.tools.map((each) => h("button", {
      "aria-pressed": String(each === tool()),
      class: { idle: !usable(each) },
      "data-why": !usable(each) && each.miss,
      onclick: usable(each) && choose({ tool: each.name, path: [], offers: [] }),
    }, each.name))),
    h(".rack", null,
      staking && h(".stakes", null, STAKES.map((stake) =>
        h(`button.chip.worth${stake}`, { "aria-pressed": String(stake === chosen.stake), onclick: choose({ stake }) }, stake))),
      buttons()),
  ];
}

/** Picks the amount for the button that takes one. */
function slider() {
  const range = table.offers.find((offer) => offer.amount && !offer.spots)?.amount;
  if (!range || range.least === range.most) return null;
  const now = within(range, chosen.amount);
  const to = (label, chips, name) => h("button", {
    "aria-label": name,
    "aria-pressed": name ? null : String(within(range, chips) === now),
    onclick: choose({ amount: within(range, chips) }),
  }, label);
  const oninput = ({ target }) => choose({ amount: Number(target.value) })();
  const max = range.most ?? Math.max(100 * range.least, now);
  return h(".slider", { "data-repeats": true },
    to("−", now - 1, "Less"),
    h("input", { type: "range", min: range.least, max, value: now, "aria-label": "Chips", oninput }),
    to("+", now + 1, "More"),
    range.marks.length > 0 && h(".marks", null, range.marks.map(([label, chips]) => to(label, chips))));
}

const signals = () => table.signal && h(".signals", null,
  button(`Signal: ${table.signal}`, () => send("signal", "signal")),
  button("Bluff", () => send("signal", "bluff")));

export function waiting({ live, awaits, reminder, real }) {
  if (live) return sentence(untyped(awaits));
  return real ? "The host records this table" : reminder;
}

/** What is going on and, in small print, what to tap. */
function prompt() {
  const held = chosen.cards.length > 0;
  if (table.draft && held) return ["Choose more cards, or where they go"];
  if (table.draft?.problems.length) return [untyped(table.draft.problems[0])];
  if (myTurn(table)) return [`Your move: ${table.task}`];
  const swapping = table.offers.some((offer) => offer.cards && offer.spots);
  const hint = swapping ? (held ? "Now tap the card that you want" : "To swap, tap a card of yours") : tool()?.hint;
  // A long wait needs both lines.
  return [waiting(table), (held || waiting(table).length < LINE) && hint];
}

export function dock() {
  if (wasLive && !table.live) {
    ended = Date.now();
    setTimeout(redraw, HOLD + 20);
  }
  wasLive = table.live;
  const checked = !table.live && verdictOn(table.hand);
  const [news, hint] = prompt();
  return h(".dock", { class: { mine: myTurn(table), drafting: table.drafts && table.live }, "aria-busy": String(pending.length > 0) },
    h(".prompt", { role: "status" }, h("span", null, news), hint && h("small", null, hint)),
    checked && h(`p.verdict.${checked.grade}`, null, checked.text),
    hand(), slider(), chosen.tool ? rack() : table.seat >= 0 && buttons(), signals());
}
