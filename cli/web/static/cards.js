// One card. `??` is face down, `7?` a bare rank, and `JK=7H` a joker standing in.

import { h } from "./dom.js";
import { shown } from "./words.js";

const SUITS = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };
// Suits are drawn, since phones turn the characters into emoji.
const OUTLINES = {
  S: "M50 2C38 24 7 38 7 61c0 21 26 27 39 10-1 12-5 20-14 27h36c-9-7-13-15-14-27 13 17 39 11 39-10C93 38 62 24 50 2z",
  H: "M50 96C38 75 4 57 4 31 4 4 41-1 50 27 59-1 96 4 96 31c0 26-34 44-46 65z",
  D: "M50 1Q67 28 89 50 67 72 50 99 33 72 11 50 33 28 50 1z",
  C: "M28 25a22 22 0 1 1 44 0a22 22 0 1 1-44 0M2 60a22 22 0 1 1 44 0a22 22 0 1 1-44 0M54 60a22 22 0 1 1 44 0a22 22 0 1 1-44 0M42 40h16l4 14-8 10c0 16 5 27 14 34H32c9-7 14-18 14-34l-8-10z",
  JK: "M50 3l13 33 35 2-27 23 9 35-30-20-30 20 9-35L2 38l35-2z",
};
const pip = (kind, suit) => h(`svg.${kind}`, { viewBox: "0 0 100 100" }, h("path", { d: OUTLINES[suit] }));
const spoken = (face) => face.replace(/[SHDC]$/, (suit) => ` of ${SUITS[suit]}`);

export function card(face, { onclick, why, ...marks } = {}) {
  const drawn = (kinds, label, ...parts) =>
    h(`${onclick ? "button" : "span"}.card`, {
      class: { ...kinds, ...marks },
      "data-key": face,
      "data-why": why,
      "aria-label": label,
      "aria-pressed": onclick ? Boolean(marks.picked) : null,
      role: !onclick && "img",
      onclick,
    }, parts);
  if (face === "??") return drawn({ back: true }, "face down");
  if (face.startsWith("JK")) {
    const meaning = face.slice(3);
    return drawn({ joker: true }, `joker ${spoken(meaning)}`, h("b", "JK"),
      meaning ? h("small", shown(meaning)) : pip("index", "JK"), pip("pip", "JK"));
  }
  const [rank, suit] = [face.slice(0, -1), face.slice(-1)];
  if (suit === "?") return drawn({ bare: true }, rank, h("b", rank));
  return drawn({ red: "HD".includes(suit), court: "JQK".includes(rank) }, spoken(face),
    h("b", rank), pip("index", suit), pip("pip", suit));
}
