// The buttons and the slider that a player's controls are drawn as.

import { h } from "./dom.js";
import { choose, chosen, filled, pending, take, within } from "./taps.js";

export const button = (label, onclick, { tone = "plain", line, note, why, means } = {}) =>
  h("button.action", {
    class: { [tone]: true, named: note, sent: pending.includes(line) },
    "data-line": line,
    "data-means": means,
    "data-why": why,
    "aria-disabled": why && "true",
    onclick: !why && onclick,
  }, label, note && h("small", null, h("bdi", null, note)));

export function offered(offer, then) {
  const label = filled(offer, offer.label);
  const onclick = () => {
    take(offer);
    then?.();
  };
  return button(label, onclick, { ...offer, means: offer.amount && label });
}

/** Picks the amount for the button that takes one. */
export function slider(range) {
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
    to("−", now - range.step, "Less"),
    h("input", { type: "range", min: range.least, max, value: now, "aria-label": "Chips", oninput }),
    to("+", now + range.step, "More"),
    range.marks.length > 0 && h(".marks", null, range.marks.map(([label, chips]) => to(label, chips))));
}
