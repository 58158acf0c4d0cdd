// Buttons, and the slider for an amount.

import { h } from "./dom.js";
import { CHIPS, amountOf, choose, chosen, pending, take, within } from "./taps.js";
import { figure } from "./words.js";

/** `line` is what it stands for, and `means` overrides that for aim.js. With `why` it does nothing
 * but say so. `note` is small print, and `name` is for a label that cannot be read aloud. */
export const button = (label, onclick, { tone, line, means, note, why, name, pressed, disabled } = {}) =>
  h("button.action", {
    class: { [tone]: tone, sent: pending.includes(line) },
    "data-line": line,
    "data-means": means,
    "data-why": why,
    "aria-disabled": Boolean(why),
    "aria-label": name,
    "aria-pressed": pressed,
    disabled,
    onclick: !why && onclick,
  }, label, note && h("small", h("bdi", note)));

/** The button for one of the table's controls. */
export function offered(offer, after) {
  const label = offer.amount ? offer.label.replace(CHIPS, figure(amountOf(offer))) : offer.label;
  const onclick = () => {
    take(offer);
    after?.();
  };
  return button(label, onclick, { ...offer, means: offer.amount && label });
}

/** Picks the amount for a control that takes one. */
export function slider({ line, amount: range } = {}) {
  if (!range || range.least === range.most) return null;
  const now = within(range, chosen.amounts[line]);
  const set = (chips) => choose({ amounts: { ...chosen.amounts, [line]: within(range, chips) } });
  // Several marks may come to the same chips. The last says the most: "All in" before "Pot".
  const lit = range.marks.filter(([, chips]) => within(range, chips) === now).pop()?.[0];
  const to = (label, chips, name) => h("button", {
    "aria-label": name,
    "aria-pressed": name ? null : label === lit,
    onclick: set(chips),
  }, label);
  const oninput = ({ target }) => set(Number(target.value))();
  const max = range.most ?? Math.max(100 * range.least, now);
  return h(".slider", { "data-repeats": true },
    to("−", now - range.step, "Less"),
    h("input", { type: "range", min: range.least, max, value: now, "aria-label": "Chips", oninput }),
    to("+", now + range.step, "More"),
    range.marks.length > 0 && h(".marks", range.marks.map(([label, chips]) => to(label, chips))));
}
