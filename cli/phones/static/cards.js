// One card. `??` is face down, `7?` a bare rank, and `JK=7H` a joker standing in.

import { h } from "./dom.js";

const SUITS = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };
const PIPS = { S: "♠", H: "♥", D: "♦", C: "♣" };
const pip = (kind, suit) => h(`svg.${kind}`, null, h("use", { href: `#${suit}` }));
const spoken = (face) => face.replace(/[SHDC]$/, (suit) => ` of ${SUITS[suit]}`);
export const shown = (face) => face.replace(/[SHDC]$/, (suit) => PIPS[suit]);

export const emblem = () => h(".emblem", null, ["AS", "KH", "QC", "JD"].map((face) => card(face)));

export function card(face, { onclick, ...marks } = {}) {
  const drawn = (kinds, label, ...parts) =>
    h(`${onclick ? "button" : "span"}.card`, {
      class: { ...kinds, ...marks },
      "data-key": face,
      "aria-label": label,
      "aria-pressed": onclick && String(Boolean(marks.picked)),
      role: !onclick && "img",
      onclick,
    }, parts);
  if (face === "??") return drawn({ back: true }, "face down");
  if (face.startsWith("JK")) {
    const meaning = face.slice(3);
    return drawn({ joker: true }, `joker ${spoken(meaning)}`, h("b", null, "JK"),
      meaning ? h("small", null, shown(meaning)) : pip("index", "JK"), pip("pip", "JK"));
  }
  const [rank, suit] = [face.slice(0, -1), face.slice(-1)];
  if (suit === "?") return drawn({ bare: true }, rank, h("b", null, rank));
  return drawn({ red: "HD".includes(suit), court: "JQK".includes(rank) }, spoken(face),
    h("b", null, rank), pip("index", suit), pip("pip", suit));
}
