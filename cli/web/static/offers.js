// Any offer that the server makes: its button, its question, and sending the answer.

import { surprise } from "./aim.js";
import { h, redraw, toast } from "./dom.js";
import { ask, randomHex } from "./link.js";

// What covers the page: someone's offers to choose among, or one offer's question.
let asked = null;

const cover = (next) => () => {
  asked = next;
  surprise(redraw, { whole: true });
};
export const dismiss = () => (asked = null);

/** `to` is where an answer goes: "request" for a player, and "enter" for the host. There is one id
 * for each time that it is asked, so that trying again after a lost reply counts once. */
export const putQuestion = (offer, to) => cover({ offer, to, id: randomHex(12), typed: null })();

export const offerButton = (offer, to, look = "plain") =>
  h(`button.action.${look}`, {
    "data-line": `${offer.label} ${offer.question}`,
    onclick: () => putQuestion(offer, to),
  }, offer.label);

export const choosing = (title, offers, to) => cover({ title, offers, to });

/** Send something, and say what came of it. */
export async function send(to, body) {
  try {
    const { told } = await ask(to, body);
    if (told.length) toast(told.join(" "), "good");
    return true;
  } catch (error) {
    toast(error.message);
    return false;
  }
}

/** The number on the keypad, in whole chips or the currency's smallest unit. */
function entered({ offer: { keypad: { suggested, places } }, typed }) {
  if (typed === null) return suggested;
  const [whole, part = ""] = typed.split(".");
  return Number(whole + part.padEnd(places, "0"));
}

async function answer(action) {
  const mine = asked;
  if (mine.sending) return;
  const field = mine.offer.keypad?.field;
  const body = { id: mine.id, action: field ? { ...action, [field]: entered(mine), typed: mine.typed !== null } : action };
  mine.sending = true;
  redraw();
  await send(mine.to, body);
  // After a refusal too, since the offer may be out of date.
  if (asked === mine) cover(null)();
}

function keypad({ unit, places }) {
  const fits = new RegExp(`^\\d{0,9}(\\.\\d{0,${places}})?$`);
  const decimals = { minimumFractionDigits: places };
  const key = (label, change, name) => h("button.action.plain", {
    "aria-label": name,
    onclick: () => {
      const typed = change(asked.typed ?? "");
      if (fits.test(typed)) asked.typed = typed;
      redraw();
    },
  }, label);
  const digit = (label) => key(label, (typed) => typed.replace(/^0+/, "") + label);
  return [
    h("output.typed", { class: { suggested: asked.typed === null } },
      h("b", null, (entered(asked) / 10 ** places).toLocaleString("en", decimals)), ` ${unit}`),
    h(".keypad", { "data-repeats": true }, [..."123456789", places ? "." : "00", "0"].map(digit), key("⌫", (typed) => typed.slice(0, -1), "Delete")),
  ];
}

export function question() {
  if (!asked) return null;
  const { offer, offers, title, to, sending } = asked;
  const reply = ([label, action], place, all) =>
    h(`button.action.${place === all.length - 1 ? "main" : "plain"}`, { disabled: sending, onclick: () => answer(action) }, label);
  return h(".cover", { "data-key": "cover" }, h(".question", { role: "dialog" },
    h("h1", null, title ?? offer.question),
    offer?.note && h("p.quiet", null, offer.note),
    offer?.keypad && keypad(offer.keypad),
    h(".offers", null, offer ? offer.answers.map(reply) : offers.map((each) => offerButton(each, to))),
    h("button.cancel", { onclick: cover(null) }, "Cancel")));
}
