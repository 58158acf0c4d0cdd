// Turning taps into one of the lines that the server offered. No rule of any game is known here.

import { aimedAt, moved } from "./aim.js";
import { h, redraw } from "./dom.js";
import { ask, randomHex } from "./link.js";
import { complain, toast } from "./toast.js";
import { sentence } from "./words.js";

export const CHIPS = "{chips}";

export let table;
/** What has been chosen so far: cards as {face, from, at}, the spots tapped, offers that the same
 * taps could mean, the tool, the chip for a spot, and the sliders' amounts by their lines. */
export const chosen = { cards: [], path: [], offers: [], tool: "", stake: 5, amounts: {} };
/** The lines that have been sent and not yet answered. They go one by one, in order. */
export const pending = [];
let queue = Promise.resolve();
let [heard, ticking] = [0, 0];

/** For how many more seconds anyone may object to the table's last line. */
export const timeToObject = () => Math.max(0, (table?.announced?.seconds ?? 0) - (performance.now() - heard) / 1000);

/** Draw each second of that as it passes. */
function countDown() {
  const left = timeToObject();
  clearTimeout(ticking);
  if (!left) return;
  ticking = setTimeout(() => {
    countDown();
    redraw();
  }, (left % 1) * 1000 + 20);
}

/** Follow a new view, keeping what was picked if it is still there. */
export function follow(fresh) {
  const same = fresh && table?.hand === fresh.hand;
  const lying = ({ from }) =>
    from === "hand" ? fresh.cards : fresh.draft && fresh.areas.flatMap((area) => area.rows.flat()).find((s) => s?.key === from)?.cards;
  chosen.cards = same ? chosen.cards.filter((pick) => lying(pick)?.[pick.at] === pick.face) : [];
  if (!same || table.moment !== fresh.moment) Object.assign(chosen, { path: [], offers: [] });
  // Where anyone may bet at any time, another's bet must not change the amount under a finger.
  if (!same || (myTurn(table) && !myTurn(fresh))) chosen.amounts = {};
  if (myTurn(fresh) && !myTurn(table) && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(40);
  [table, heard] = [fresh, performance.now()];
  countDown();
  // The tool never changes under a finger, or a tap meant to lift a bet could place one.
  if (table && !(same && chosen.tool && table.live)) chosen.tool = table.tools.find(usable)?.name ?? "";
}

export const myTurn = (table) => table?.seats[table.seat]?.acting;
export const usable = ({ name }) => table.offers.some((offer) => offer.tool === name);
export const tool = () => table.tools.find(({ name }) => name === chosen.tool);
export const takesSeveral = () => table.free || table.draft || table.offers.some(({ cards }) => cards?.length > 1);
export const faces = () => chosen.cards.map((pick) => pick.face);
const sorted = (cards = []) => [...cards].sort().join();
export const fitsCards = (offer) => sorted(offer.cards) === sorted(faces()) && chosen.cards.every((p) => p.from === "hand");

/** A handler that chooses these things. */
export const choose = (things) => () => {
  Object.assign(chosen, things);
  redraw();
};

/** Send a line. Unless it `adds` to itself, as a bet does, it is not sent again while on its way. */
export function send(to, line, adds = false) {
  if (pending.includes(line) && !adds) return toast("That is on its way already.");
  const [body, used, amounts] = [{ ...aimedAt(table), line, id: randomHex(12) }, chosen.cards, chosen.amounts];
  pending.push(line);
  choose({ path: [], offers: [] })();
  queue = queue.then(async () => {
    try {
      moved((await ask(to, body, to === "draft" || to === "signal" ? 1 : 4)).position);
      if (to === "move" && chosen.amounts === amounts) chosen.amounts = {};
      if (to !== "signal") chosen.cards = chosen.cards.filter((pick) => !used.includes(pick));
    } catch (error) {
      complain(error);
    }
    pending.shift();
    redraw();
  });
}

export const within = ({ least, most }, chips) => Math.max(least, Math.min(most ?? Infinity, chips ?? least));

/** The amount for an offer that takes one: the chosen chip for a spot, or else the slider's. */
export const amountOf = ({ amount, spots, line }) => (spots ? chosen.stake : within(amount, chosen.amounts[line]));

export function take(offer) {
  const line = offer.amount ? offer.line.replace(CHIPS, amountOf(offer)) : offer.line;
  send(offer.draft ? "draft" : "move", line, Boolean(offer.amount && offer.spots));
}

export function pick(face, from, at) {
  const others = chosen.cards.filter((other) => other.from !== from || other.at !== at);
  const picked = others.length < chosen.cards.length;
  const kept = picked || takesSeveral() ? others : [];
  return { picked, onclick: choose({ cards: picked ? kept : [...kept, { face, from, at }] }) };
}

export function rearrange(to) {
  const moving = chosen.cards.filter(({ from }) => from !== to).map(({ face, from }) => `${face} from ${from}`);
  return moving.length > 0 && (() => send("draft", `move ${moving.join(" ")} to ${to}`));
}

/** Why a tap does nothing, where the game has no more to say. */
export function idle() {
  if (!table.onPhones) return "The host records this table.";
  if (table.seat < 0) return "You hold no cards at this table.";
  if (!table.live) return "No hand is in play.";
  return myTurn(table) ? `Not that. Your move: ${table.task}.` : `Not now. ${sentence(table.awaits)}.`;
}

/** What the felt asks, to learn which of its parts can be tapped, and why the others cannot. */
export const taps = {
  spot(key, area) {
    const steps = [...chosen.path, key];
    const near = table.offers.filter((offer) =>
      (offer.tool ?? "") === chosen.tool && (offer.area ?? area) === area &&
      steps.every((step, at) => offer.spots?.[at] === step));
    if (chosen.path.includes(key)) return { picked: true, onclick: choose({ path: [] }) };
    if (!near.length) return key && !table.draft ? { why: tool()?.miss || idle() } : {};
    const open = near.filter(fitsCards);
    const whole = open.filter((offer) => offer.spots.length === steps.length);
    const onclick = () => {
      if (!open.length) toast("First tap the card of yours that you will give.");
      else if (whole.length === 1) take(whole[0]);
      else choose(whole.length ? { offers: whole } : { path: steps })();
    };
    return { open: open.length > 0 && (tool()?.lit ?? true), onclick };
  },
  draftCard: (face, key, at) => (table.draft ? pick(face, key, at) : {}),
  draftTarget(key) {
    const onclick = rearrange(key);
    const why = !onclick && "First tap the cards that go here.";
    return table.draft &&
      h("button.target", { onclick, "aria-disabled": !onclick, "data-why": why, "data-line": `to ${key}` }, onclick && "To ", key);
  },
};
