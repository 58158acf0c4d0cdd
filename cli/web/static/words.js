// How cards, numbers and sentences are written.

import { h } from "./dom.js";

const PIPS = { S: "♠", H: "♥", D: "♦", C: "♣" };

export const shown = (face) => face.replace(/[SHDC]$/, (suit) => PIPS[suit]);

/** A sentence without the marks that are meant for typing. */
export const untyped = (text) =>
  text.replaceAll("`", "").replace(/JK=(\w+)/g, (_, meaning) => `joker as ${shown(meaning)}`);

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const figure = (number) => number.toLocaleString("en");

/** A whole number of the smallest unit, written with its decimal places: 450 and 2 give 4.50. */
export const decimal = (units, places) => (units / 10 ** places).toLocaleString("en", { minimumFractionDigits: places });

/** A gain or a loss: a number of chips, or money as the server has written it. */
export const signed = (amount) =>
  (typeof amount === "string" ? amount : `${amount > 0 ? "+" : ""}${figure(amount)}`).replace("-", "−");

/** The same, coloured by its sign. */
export function gain(amount) {
  const text = signed(amount);
  return h("b.gain", { class: { up: text.startsWith("+"), down: text.startsWith("−") } }, text);
}
