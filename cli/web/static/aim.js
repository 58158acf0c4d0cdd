// A tap is aimed at what was on the screen a moment ago. This remembers that screen: where each
// button lay, which is checked here, and how the cards lay, which the server checks.

import { toast } from "./toast.js";

// Milliseconds from seeing to touching, and within which a tap in one place repeats the last.
const [REACTION, DOUBLE_TAP] = [600, 350];

let changes = [];
let lastTap = { at: 0 };
// The book's positions after this phone's own latest moves, which cannot have surprised it.
let own = [];

const recent = () => (changes = changes.filter(({ at }) => Date.now() - at < REACTION));

/** What a button stands for. Its words may change while that stays the same, but for its price. */
const meaning = ({ dataset, textContent }) => dataset.means ?? dataset.line ?? dataset.spot ?? dataset.key ?? textContent;

const buttons = () =>
  [...document.querySelectorAll("#app button")].map((node) => [node.getBoundingClientRect(), meaning(node)]);

const under = (laid, [x, y]) =>
  laid.findLast(([box]) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom)?.[1];

/** Draw something that a finger may already be on its way to. `whole` is for a new screen, on
 * which even a tap at a bare place is not meant. `left` is the table as it was. */
export function surprise(draw, { news = "", whole = false, left, position }) {
  const before = buttons();
  draw();
  recent().push({ at: Date.now(), before, after: buttons(), news, whole, left, position });
}

export const moved = (position) => (own = [...own.slice(-9), position]);

/** The table that a tap was aimed at, as the server knows it. */
export function aimedAt(now) {
  const unseen = recent().find(({ left, position }) => left?.hand === now.hand && !own.includes(position));
  const { table, hand, moment } = unseen?.left ?? now;
  return { table, hand, moment };
}

function judge(event) {
  const button = event.target.closest("button");
  const box = (button ?? event.target).getBoundingClientRect();
  // A key press has no place of its own.
  const point = event.detail ? [event.clientX, event.clientY] : [box.x + box.width / 2, box.y + box.height / 2];
  const near = lastTap.point?.every((was, axis) => Math.abs(was - point[axis]) < 16);
  const double = near && Date.now() - lastTap.at < DOUBLE_TAP && !event.target.closest("[data-repeats]");
  const missed = recent().find(({ before, after, whole }) => {
    const was = under(before, point);
    return was === undefined ? whole && button : was !== under(after, point);
  });
  if (double || missed) event.stopPropagation();
  if (double) return event.target.closest(".spot") && toast("A double tap counts once.");
  if (missed) return toast(`Too late. ${missed.news || "The screen changed as you tapped."}`);
  lastTap = { point, at: Date.now() };
  const idle = event.target.closest("[data-why]");
  if (idle) toast(idle.dataset.why);
}

document.getElementById("app").addEventListener("click", judge, true);
