// This phone's part in each shuffle. What it is shown is kept, to be checked when the hand ends
// or, if it is sealed to keep folded cards private, when the night closes.

import { redraw } from "./dom.js";
import { ask, oneAtATime, randomHex } from "./link.js";
import { commitment, verdict } from "./proof.js";
import { keep, recall } from "./storage.js";

// How many shuffles are kept, how many if they are still to be checked or told of, and the
// milliseconds before a proof that did not arrive is asked for again.
const [KEPT, KEPT_SEALED, RETRY] = [60, 1000, 5000];
const SEALED = { grade: "unknown", text: "This phone will check the shuffle when the night closes." };

// Each person's shuffles in each book are kept apart, so that they can be checked on another night.
let [storeKey, night] = ["", 0];
// The hand at which sealed shuffles were last asked after.
let asked = "";
// By round: the checks that are on their way, and why any could not be made.
const [checking, failures] = [new Set(), new Map()];

export const shuffles = () => recall(storeKey) ?? [];
const find = (round) => shuffles().find((kept) => kept.round === round);
const waits = (kept) => kept.sealed && !kept.verdict;
/** Whether it was unsealed tonight, or failed, and the player has not looked at Hands since. */
const isNews = (kept) => kept.unsealedOn === night || (kept.unsealedOn && kept.verdict.grade === "wrong");

function note(round, news) {
  const others = shuffles().filter((kept) => kept.round !== round);
  const all = [...others, { ...find(round), round, ...news }];
  keep(storeKey, all.filter((kept, n) => all.length - n <= (waits(kept) || isNews(kept) ? KEPT_SEALED : KEPT)));
}

export function takePart({ round, step, seat, table, cut, pledges }) {
  // If this comes too late the deal goes on without it, and the verdict will say so.
  const give = (value) => ask("shuffle", { round, step, value }, 1).catch(() => {});
  const kept = find(round);
  if (step === "commit" && storeKey && !kept) {
    const secret = randomHex(32);
    note(round, { secret, table, cut });
    give(commitment(secret));
  }
  // The secret is given once, and only against a list that holds its commitment.
  if (step === "reveal" && kept?.secret && !kept.pledges) {
    if (!pledges.some((p) => p.seat === seat && p.commitment === commitment(kept.secret))) return;
    note(round, { pledges });
    give(kept.secret);
  }
}

/** Keep the cards that the table shows of its shuffle. The first seen in each place is the one that counts. */
function watch(table) {
  const { round, cards, later } = table.shuffle;
  if (!find(round)?.hand) {
    const undealt = (kept) => kept.table === table.table && kept.pledges && !kept.hand && kept.round !== round;
    const unseen = shuffles().filter(undealt).length;
    keep(storeKey, shuffles().filter((kept) => !undealt(kept)));
    note(round, { hand: table.hand, unseen });
  }
  // The board is read from the felt, where nothing can be passed over as unseen.
  const board = table.areas.filter((area) => area.follows_hands).flatMap(({ rows }) => rows.flat().flatMap((spot) => spot.cards));
  for (const [part, now] of Object.entries({ cards, later, board })) {
    const before = find(round)[part] ?? [];
    if (now.length > before.length) note(round, { [part]: [...before, ...now.slice(before.length)] });
  }
}

/** Follow a seated phone's view, and check each hand that has ended. */
export function witness(view) {
  const { table } = view;
  [storeKey, night] = [`shuffles ${view.book} ${view.name}`, view.night];
  if (table?.shuffle) watch(table);
  for (const kept of shuffles()) {
    const playing = table?.live && table.hand === kept.hand;
    if (kept.hand && !kept.verdict && !kept.sealed && !playing) check(kept);
  }
  // Only the oldest sealed shuffle is asked after, once a hand and whenever no table is open.
  const now = table && `${table.table} ${table.hand}`;
  if (!now || now !== asked) checkSealed();
  asked = now;
}

const checkSealed = oneAtATime(async () => {
  for (const kept of shuffles().filter(waits)) if (await check(kept)) break;
});

/** Check one shuffle. Says whether it is still sealed, or the host could not be reached. */
async function check({ round, hand }) {
  if (checking.has(round) || !find(round) || find(round).verdict) return false;
  checking.add(round);
  let waiting = false;
  try {
    const proof = await ask(`proof?hand=${hand}`);
    const kept = find(round);
    waiting = proof.sealed;
    if (!waiting) note(round, { verdict: verdict(kept, proof), unsealedOn: kept.sealed && night });
    else if (!kept.sealed) note(round, { sealed: true });
    failures.delete(round);
    redraw();
  } catch (error) {
    const refused = error.status === 409;
    const why = refused ? error.message : "Its proof did not arrive, so this phone will ask again.";
    failures.set(round, { grade: "unknown", text: `The shuffle is not checked. ${why}` });
    redraw();
    // A refusal stands until the page is loaded again.
    if (refused) return false;
    waiting = true;
    setTimeout(find(round)?.sealed ? checkSealed : check, RETRY, { round, hand });
  }
  checking.delete(round);
  return waiting;
}

export function verdictOn(hand) {
  const kept = shuffles().findLast((each) => each.hand === hand);
  return kept?.verdict ?? failures.get(kept?.round) ?? (kept?.sealed && SEALED);
}

/** The player has seen each hand's own verdict, so the one on the night has done its work. */
export const verdictsSeen = () => keep(storeKey, shuffles().map((kept) => ({ ...kept, unsealedOn: 0 })));

/** One verdict on all the shuffles that a closing has unsealed: the worst of them. */
export function verdictOnNight() {
  const checked = shuffles().filter(isNews);
  if (!checked.length) return null;
  const graded = (grade) => checked.filter((kept) => kept.verdict.grade === grade);
  const [wrong, partial] = [graded("wrong"), graded("partial")];
  const count = checked.length === 1 ? "1 shuffle" : `${checked.length} shuffles`;
  if (wrong.length) return { grade: "wrong", text: `Hand ${wrong[0].hand}: ${wrong[0].verdict.text}` };
  return partial.length
    ? { grade: "partial", text: `${count} checked, ${partial.length} with a doubt. See Hands.` }
    : { grade: "fair", text: `${count} checked, with this phone's secret in each.` };
}
