// The part of the screen that is one player's alone: the prompt, their cards and their controls.
// Each control has a place of its own, which is kept while it is not on offer.

import { button, offered, slider } from "./buttons.js";
import { card } from "./cards.js";
import { closeDialog } from "./dialog.js";
import { h, redraw } from "./dom.js";
import { ask, hostKey } from "./link.js";
import { putQuestion } from "./offers.js";
import { open } from "./pages.js";
import { openMenu, opener } from "./picker.js";
import { verdictOn } from "./shuffle.js";
import {
  choose, chosen, faces, fitsCards, idle, myTurn, pending, pick, rearrange, send, table, takesSeveral, timeToObject, tool, usable,
} from "./taps.js";
import { complain } from "./toast.js";
import { sentence, shown, untyped } from "./words.js";

const STAKES = [1, 2, 5, 10, 25, 100];
// Milliseconds for which Deal holds back, so that everyone sees how the hand ended.
const HOLD = 900;
// About how many letters fit on one line of the prompt.
const LINE = 44;
let [wasLive, ended] = [false, 0];

function hand() {
  const wanted = table.offers.filter((offer) => offer.cards);
  const holds = (offer, cards) => cards.every((face) => offer.cards.includes(face));
  const several = takesSeveral();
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
  const { wager, note, held } = table.seats[table.seat] ?? {};
  return cards.length > 0 && table.live &&
    h(`.hand.${size}`, { class: { titled: wager, short: held < 8 } }, cards, wager && h("b.holds", sentence(note)));
}

const plain = () => table.offers.filter(({ spots, cards, blanks, tone }) => !(spots || cards || blanks) && tone !== "rare");
const drawn = (offers) => offers.map((offer) => offered(offer));
/** Without turns, the move is with anyone who has a bet to meet. */
const waitedFor = () => myTurn(table) || (table.task && table.seats[table.seat].wager?.to_call > 0);

function dealButton() {
  const label = !table.hand ? "Deal" : table.result?.final ? "Start a new game" : "Deal the next hand";
  const why = timeToObject() > 0 ? "Wait a moment, in case anyone objects."
    : Date.now() - ended < HOLD && "Too late: that hand has just ended.";
  return button(pending.includes("deal") ? "Shuffling…" : label, () => send("deal", "deal"), { tone: "main", line: "deal", why });
}

/** The button for the chosen cards, or a hint in its place. */
function playButtons() {
  const playing = table.offers.filter((offer) => !offer.spots && offer.cards);
  const fitting = playing.filter(fitsCards);
  if (fitting.length || table.draft) return drawn(fitting);
  if (table.free && chosen.cards.length) {
    const label = sentence(`${table.free} ${faces().map(shown).join(" ")}`);
    return [offered({ line: `${table.free} ${faces().join(" ")}`, label })];
  }
  const hint = takesSeveral() ? "Tap your cards" : "Tap a card";
  return playing.length || table.free ? [h(".hint", { "data-why": `${hint} first.` }, hint)] : [];
}

function buttons() {
  if (table.mayDeal) return table.playing === null && h(".actions", dealButton());
  if (chosen.offers.length) return h(".actions.asking", drawn(chosen.offers));
  if (table.draft && chosen.cards.length) {
    const back = chosen.cards.every(({ from }) => from !== "hand") && rearrange("hand");
    return h(".actions", playButtons(), button("New meld", rearrange("new")), back && button("Back to hand", back));
  }
  const usual = [...playButtons(), ...drawn(plain().filter(({ tone }) => tone !== "call"))];
  // The call keeps its place, or each bet would move the others' buttons.
  if (table.stakes.fixed && !myTurn(table) && usual.length === 2 && !plain().some(({ tone }) => tone === "main")) {
    usual.splice(1, 0, h(".hint", "Nothing to call"));
  }
  const calls = plain().filter(({ tone }) => tone === "call");
  if (!calls.length) return h(".actions", usual);
  const [aimed, shouts] = [true, false].map((named) => drawn(calls.filter(({ note }) => Boolean(note) === named)));
  return [
    h(".actions.shouts", h(".actions", usual.length ? usual : h(".hint", { "data-why": idle() }, "Waiting")), shouts),
    aimed.length > 0 && h(".actions.aimed", aimed),
  ];
}

/** The tools, and beside the buttons the chips to stake. */
function rack() {
  const staking = !chosen.offers.length && table.offers.some((offer) => offer.amount && offer.spots);
  return [
    h(".tools", table.tools.map((each) => h("button", {
      "aria-pressed": each === tool(),
      class: { idle: !usable(each) },
      "data-why": !usable(each) && each.miss,
      onclick: usable(each) && choose({ tool: each.name, path: [], offers: [] }),
    }, each.name)), moreButton()),
    h(".rack",
      staking && h(".stakes", STAKES.map((stake) =>
        h(`button.chip.worth${stake}`, { "aria-pressed": stake === chosen.stake, onclick: choose({ stake }) }, stake))),
      table.announcements.length && !chosen.offers.length ? h(".actions", extras()) : buttons()),
  ];
}

const said = () => (table.announces || hostKey() ? table.announcements : []);
const rare = () => [...table.offers, ...said()].filter(({ tone }) => tone === "rare");

/** Opens the moves that are seldom wanted. */
function moreButton() {
  const menu = () => [rare().map((offer) => opener(offer, closeDialog)), inHand() && seatButton()];
  return rare().length > 0 && button("More", () => openMenu(menu), { line: "more" });
}

/** The table's moves for the dealer and the host, and one's own that need more than a tap. */
function extras() {
  const usual = [...table.offers.filter(({ blanks }) => blanks), ...said().filter(({ tone }) => tone !== "rare")];
  return [!chosen.tool && moreButton(), ...usual.map((offer) => opener(offer))].filter(Boolean);
}

const inHand = () => table.live && table.seat >= 0 && table.seats[table.seat].wager?.status !== "out";

function seatButton() {
  const { playing, seat } = table;
  if (playing === null) return null;
  const label = playing ? (seat < 0 ? "Stay out" : "Sit out") : seat < 0 ? "Deal me in" : "Stay in";
  const line = playing ? "out" : "in";
  return button(label, () => send("sit", line), { line, tone: seat < 0 && !playing && "main" });
}

// The host buys in by their name on the night's page.
const askForChips = () => ask("tonight").then(
  ({ offers, hosting }) => (hosting || !offers.length ? open("tonight") : putQuestion(offers[0], "request")), complain);

/** For someone who has no hand to play just now. */
const resting = () => table.playing !== null && !inHand() && h(".actions.resting",
  seatButton(),
  button("Rebuy", askForChips, { line: "rebuy", tone: table.seats[table.seat]?.stack === 0 && "main" }),
  table.mayDeal && dealButton());

/** In place of the story: what the table has just been told, or the objection to it. */
export function announcement() {
  const left = Math.ceil(timeToObject());
  if (!left) return table.objection && h(".announced.objected", { role: "alert" }, h("p", table.objection));
  const { told, mark } = table.announced;
  return h(".announced", { role: "status" }, h("p", told),
    table.seat < 0 && !table.result?.own ? h("span", "Objections? ", h("b.seconds", left), " s")
      : button("Object", () => send("objection", mark), { line: "object", note: `${left} s`, means: `object ${mark}` }));
}

const signals = () => table.signal && h(".signals",
  button(`Signal: ${table.signal}`, () => send("signal", "signal")),
  button("Bluff", () => send("signal", "bluff")));

export function waiting() {
  const { live, awaits, reminder, onPhones } = table;
  if (live) return sentence(untyped(awaits));
  return onPhones ? reminder : "The host records this table";
}

/** What is going on and, in small print, what to tap. */
function prompt() {
  const held = chosen.cards.length > 0;
  if (table.draft && held) return ["Choose more cards, or where they go"];
  if (table.draft?.problems.length) return [untyped(table.draft.problems[0])];
  if (waitedFor()) return [`Your move: ${table.task}`];
  if (table.playing !== null && table.playing !== (table.seat >= 0)) {
    return [waiting(), table.playing ? "You play from the next hand" : "You sit out from the next hand"];
  }
  const swapping = table.offers.some((offer) => offer.cards && offer.spots);
  const hint = swapping ? (held ? "Now tap the card that you want" : "To swap, tap a card of yours") : tool()?.hint;
  // A long wait needs both lines.
  return [waiting(), (held || waiting().length < LINE) && hint];
}

export function dock() {
  if (wasLive && !table.live) {
    ended = Date.now();
    setTimeout(redraw, HOLD + 20);
  }
  wasLive = table.live;
  const checked = !table.live && verdictOn(table.hand);
  const [news, hint] = prompt();
  const more = chosen.tool ? [] : extras();
  return h(".dock", { class: { mine: waitedFor(), drafting: table.drafts && table.live }, "aria-busy": pending.length > 0 },
    h(".prompt", { role: "status" }, h("span", news), hint && h("small", hint)),
    checked && h(`p.verdict.${checked.grade}`, checked.text),
    hand(), resting(), more.length > 0 && h(".actions.extras", more),
    slider(plain().find(({ amount }) => amount)),
    chosen.tool ? rack() : table.seat >= 0 && (inHand() || !table.live) && buttons(), signals());
}
