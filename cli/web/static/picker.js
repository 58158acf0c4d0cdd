// Filling in a control that needs more than a tap: its amount, or its blanks one after another.

import { button, offered, slider } from "./buttons.js";
import { card } from "./cards.js";
import { closeDialog, openDialog } from "./dialog.js";
import { h, redraw } from "./dom.js";
import { CHIPS, chosen, send, table } from "./taps.js";
import { toast } from "./toast.js";

const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];

// The answers so far to the blanks of the control that is open, and the one that is begun.
let [answers, begun] = [[], []];

const questions = ({ blanks = [] }) => blanks.map(({ question }) => question).join();
const unquoted = (name) => name.replace(/^"(.*)"$/, (_, inner) => inner.replaceAll('""', '"'));

/** Whether the table is still in the hand that it was in, and that has not begun or ended since. */
const sameHand = (then) => table?.hand === then.hand && table.live === then.live;

/** Open a list of the buttons that `menu` gives. */
export function openMenu(menu) {
  const then = table;
  openDialog(() => sameHand(then) && h(".picker", h(".menu", menu())));
}

/** The button for any control that has no place of its own in the dock. `after` follows a plain tap. */
export function opener(offer, after) {
  if (!offer.blanks && !offer.amount) return offered(offer, after);
  return button(`${offer.label.replace(` ${CHIPS}`, "")}…`, () => openPicker(offer), offer);
}

function openPicker(first) {
  const then = table;
  [answers, begun] = [[], []];
  delete chosen.amounts[first.line];
  openDialog(() => {
    const offer = sameHand(then) && standing(first, then);
    if (offer) return h(".picker", contents(offer));
    toast("The table has moved on, so that was not sent. Look again.");
  });
}

/** The blank that is due. A side pot needs no answer if one of its players is ranked already. */
function due({ blanks }) {
  const named = answers.flat();
  return blanks.findIndex(({ kind, choices }, place) =>
    place >= answers.length && !(kind === "seats" && choices.some((name) => named.includes(name))));
}

const answer = (offer, words) => () => {
  answers[due(offer)] = words;
  begun = [];
  if (due(offer) >= 0) return redraw();
  const parts = answers.filter((each) => each.length).map((each) => each.join(", "));
  closeDialog();
  send("move", `${offer.line} ${parts.join(offer.blanks[0].kind === "seats" ? " then " : " ")}`);
};

const begin = (words) => () => {
  begun = words;
  redraw();
};

function seats(offer, { choices, none }) {
  const name = (each) => {
    const pressed = begun.includes(each);
    const onclick = begin(pressed ? begun.filter((other) => other !== each) : [...begun, each]);
    return button(h("bdi", unquoted(each)), onclick, { line: `pick ${each}`, pressed });
  };
  const label = begun.length > 1 ? `A tie of ${begun.length}` : begun.length ? "Confirm" : none || "Confirm";
  return [
    h("p.quiet", "For a tie, tap each name."),
    h(".names", choices.map(name)),
    h(".actions", button(label, answer(offer, begun), { tone: "main", line: "confirm", why: !begun.length && !none && "Tap a name first." })),
  ];
}

function cards(offer, { kind, choices }) {
  const given = answers.flat();
  const left = kind === "rank" ? choices : choices.filter((face) => !given.includes(face));
  const [rank] = begun;
  const key = (each) => button(each, kind === "rank" ? answer(offer, [each]) : begin([each]), {
    line: `pick ${each}`,
    pressed: each === rank,
    disabled: !left.some((face) => (kind === "rank" ? face : face.slice(0, -1)) === each),
  });
  const suit = (face) => (left.includes(face) ? card(face, { onclick: answer(offer, [face]) }) : h("span.card.empty"));
  const face = (word) => (kind === "rank" ? `${word}?` : word);
  return [
    h(".given", offer.blanks.map((_, place) => (given[place] ? card(face(given[place])) : h("span.card.empty")))),
    // The same rank may come twice.
    h(".ranks", { "data-repeats": true }, RANKS.map(key)),
    kind === "card" && h(".suits", [..."SHDC"].map((each) => suit(rank + each))),
  ];
}

/** The control that is being filled in, unless the table has moved on. A card cannot be given
 * twice, so others' bets need not interrupt someone who is naming cards. */
function standing(first, then) {
  const offer = [...table.offers, ...table.announcements].find(({ line }) => line === first.line);
  const undisturbed = table.moment === then.moment || offer?.blanks?.[0].kind === "card";
  return offer && undisturbed && questions(offer) === questions(first) && offer;
}

function contents(offer) {
  if (offer.amount) return [slider(offer), h(".actions", offered({ ...offer, tone: "main" }, closeDialog))];
  const blank = offer.blanks[due(offer)];
  return [h("h1", blank.question), (blank.kind === "seats" ? seats : cards)(offer, blank)];
}
