// Any offer that the server makes: its button, its question, and sending the answer.
// `to` is where an answer goes: "request" for a player, and "enter" for the host.

import { button } from "./buttons.js";
import { closeDialog, isOpen, openDialog } from "./dialog.js";
import { h, redraw } from "./dom.js";
import { ask, randomHex } from "./link.js";
import { complain, toast } from "./toast.js";
import { decimal } from "./words.js";

/** Send something to the bank, and say what came of it. */
export const submit = (to, body) => ask(to, body).then(({ told }) => told.length && toast(told.join(" "), "good"), complain);

export const offerButton = (offer, to) =>
  button(offer.label, () => putQuestion(offer, to), { line: `${offer.label} ${offer.question}` });

export const chooseAmong = (title, offers, to) =>
  openDialog(() => [h("h1", title), h(".offers", offers.map((each) => offerButton(each, to)))]);

export function putQuestion(offer, to) {
  // One id for each asking, so that trying again after a lost reply counts once.
  const id = randomHex(12);
  const keys = offer.keypad && keypad(offer.keypad);
  let sending = false;

  async function answer(action) {
    sending = true;
    redraw();
    await submit(to, { id, action: { ...action, ...keys?.fields() } });
    // After a refusal too, since the offer may be out of date.
    if (isOpen(draw)) closeDialog();
  }
  const reply = ([label, action], place, all) =>
    button(label, () => answer(action), { tone: place === all.length - 1 && "main", disabled: sending });
  const draw = () =>
    [h("h1", offer.question), offer.note && h("p.quiet", offer.note), keys?.draw(), h(".offers", offer.answers.map(reply))];
  openDialog(draw);
}

/** A keypad that starts at the suggested number. `fields` are what it adds to an action. */
function keypad({ field, suggested, unit, places }) {
  const fits = new RegExp(`^\\d{0,9}(\\.\\d{0,${places}})?$`);
  let typed = null;

  /** In whole chips, or the currency's smallest unit. */
  function entered() {
    if (typed === null) return suggested;
    const [whole, part = ""] = typed.split(".");
    return Number(whole + part.padEnd(places, "0"));
  }
  const press = (change) => () => {
    const next = change(typed ?? "");
    if (fits.test(next)) typed = next;
    redraw();
  };
  const digit = (label) => button(label, press((text) => text.replace(/^0+/, "") + label));
  const draw = () => [
    h("output.typed", { class: { suggested: typed === null } }, h("b", decimal(entered(), places)), ` ${unit}`),
    h(".keypad", { "data-repeats": true },
      [..."123456789", places ? "." : "00", "0"].map(digit),
      button("⌫", press((text) => text.slice(0, -1)), { name: "Delete" })),
  ];
  return { draw, fields: () => ({ [field]: entered(), typed: typed !== null }) };
}
