// Filling in a control that needs more than a tap: its amount, or its blanks one after another.

import { surprise } from "./aim.js";
import { button, offered, slider } from "./buttons.js";
import { card } from "./cards.js";
import { h, redraw, toast } from "./dom.js";
import { chosen, send, table } from "./taps.js";

const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];

// What is open: the `line` of a control, with the `answers` so far and the one that is `begun`;
// or a `menu`, which gives its buttons.
let open = null;

const show = (next) => () => {
  open = next;
  surprise(redraw, { whole: true });
};
export const close = show(null);
export const showMenu = (menu) => show({ menu, hand: table.hand, live: table.live });

const questions = ({ blanks = [] }) => blanks.map(({ question }) => question).join();
const unquoted = (name) => name.replace(/^"(.*)"$/, (_, inner) => inner.replaceAll('""', '"'));

/** The button for any control that has no place of its own in the dock. */
export function opener(offer) {
  if (!offer.blanks && !offer.amount) return offered(offer, () => open && close());
  const { hand, live, moment } = table;
  const onclick = () => {
    if (offer.amount) chosen.amount = null;
    show({ line: offer.line, asks: questions(offer), answers: [], begun: [], hand, live, moment })();
  };
  return button(`${offer.label.replace(" {chips}", "")}…`, onclick, offer);
}

/** The blank that is due. A side pot needs no answer if one of its players is ranked already. */
function due({ blanks }) {
  const named = open.answers.flat();
  return blanks.findIndex(({ kind, choices }, place) =>
    place >= open.answers.length && !(kind === "seats" && choices.some((name) => named.includes(name))));
}

const answer = (offer, words) => () => {
  open.answers[due(offer)] = words;
  open.begun = [];
  if (due(offer) >= 0) return redraw();
  const parts = open.answers.filter((each) => each.length).map((each) => each.join(", "));
  close();
  send("move", `${offer.line} ${parts.join(offer.blanks[0].kind === "seats" ? " then " : " ")}`);
};

const begin = (begun) => () => {
  open.begun = begun;
  redraw();
};

function seats(offer, { choices, none }) {
  const { begun } = open;
  const name = (each) => h("button.action.plain", {
    "aria-pressed": String(begun.includes(each)),
    "data-line": `pick ${each}`,
    onclick: begin(begun.includes(each) ? begun.filter((other) => other !== each) : [...begun, each]),
  }, h("bdi", null, unquoted(each)));
  const label = begun.length > 1 ? `A tie of ${begun.length}` : begun.length ? "Confirm" : none || "Confirm";
  return [
    h("p.quiet", null, "For a tie, tap each name."),
    h(".names", null, choices.map(name)),
    h(".actions", null, button(label, answer(offer, begun), { tone: "main", line: "confirm", why: !begun.length && !none && "Tap a name first." })),
  ];
}

function cards(offer, { kind, choices }) {
  const given = open.answers.flat();
  const left = kind === "rank" ? choices : choices.filter((face) => !given.includes(face));
  const [rank] = open.begun;
  const key = (each) => h("button.action.plain", {
    "aria-pressed": String(each === rank),
    "data-line": `pick ${each}`,
    disabled: !left.some((face) => (kind === "rank" ? face : face.slice(0, -1)) === each),
    onclick: kind === "rank" ? answer(offer, [each]) : begin([each]),
  }, each);
  const suit = (face) => (left.includes(face) ? card(face, { onclick: answer(offer, [face]) }) : h("span.card.empty"));
  const face = (word) => (kind === "rank" ? `${word}?` : word);
  return [
    h(".given", null, offer.blanks.map((_, place) => (given[place] ? card(face(given[place])) : h("span.card.empty")))),
    // The same rank may come twice.
    h(".ranks", { "data-repeats": true }, RANKS.map(key)),
    kind === "card" && h(".suits", null, [..."SHDC"].map((each) => suit(rank + each))),
  ];
}

/** The control that is being filled in, unless the table has moved on. A card cannot be given
 * twice, so others' bets need not interrupt someone who is naming cards. */
function standing() {
  const offer = [...table.offers, ...table.announcements].find(({ line }) => line === open.line);
  const undisturbed = table.moment === open.moment || offer?.blanks?.[0].kind === "card";
  return offer && undisturbed && questions(offer) === open.asks && offer;
}

function contents(offer) {
  if (open.menu) return h(".menu", null, open.menu());
  if (offer.amount) return [slider(offer.amount), h(".actions", null, offered({ ...offer, tone: "main" }, close))];
  const blank = offer.blanks[due(offer)];
  return [h("h1", null, blank.question), (blank.kind === "seats" ? seats : cards)(offer, blank)];
}

export function picker() {
  if (!open) return null;
  const offer = open.hand === table.hand && open.live === table.live && (open.menu || standing());
  if (!offer) {
    if (!open.menu) toast("The table has moved on, so that was not sent. Look again.");
    return (open = null);
  }
  const cancel = () => {
    if (offer.amount) chosen.amount = null;
    close();
  };
  return h(".cover", { "data-key": "picker" },
    h(".question.picker", { role: "dialog" }, contents(offer), h("button.cancel", { onclick: cancel }, "Cancel")));
}
