// This phone's part in each shuffle. What it is shown is kept, to be checked when the hand ends
// or, if it is sealed to keep folded cards private, when the night closes.

import { redraw } from "./dom.js";
import { ask, randomHex } from "./link.js";
import { commitment, verdict } from "./proof.js";
import { keep, recall } from "./storage.js";

const [KEPT, KEPT_SEALED, RETRY, LATELY] = [60, 1000, 5000, 12 * 3600_000];
const shuffles = () => recall("shuffles") ?? [];
const find = (round) => shuffles().find((kept) => kept.round === round);

function note(round, news) {
  const others = shuffles().filter((kept) => kept.round !== round);
  const all = [...others, { ...find(round), round, ...news }];
  const held = (kept) => kept.sealed && (!kept.verdict || Date.now() - kept.at < LATELY);
  keep("shuffles", all.filter((kept, n) => all.length - n <= (held(kept) ? KEPT_SEALED : KEPT)));
}

export function takePart({ round, step, seat, table, cut, pledges }) {
  // If this comes too late the deal goes on without it, and the verdict will say so.
  const give = (value) => ask("shuffle", { round, step, value }, 1).catch(() => {});
  const kept = find(round);
  if (step === "commit" && !kept) {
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

export function witness(table) {
  if (table?.shuffle) {
    const { round, cards } = table.shuffle;
    if (!find(round)?.hand) {
      const undealt = shuffles().filter(
        (kept) => kept.table === table.table && kept.pledges && !kept.hand && kept.round !== round,
      );
      keep("shuffles", shuffles().filter((kept) => !undealt.some((u) => u.round === kept.round)));
      note(round, { hand: table.hand, unseen: undealt.length });
    }
    const before = find(round).cards ?? [];
    const fresh = cards.filter((card) => !before.includes(card));
    if (fresh.length) note(round, { cards: [...before, ...fresh] });
    const board = table.areas.filter((area) => area.follows_hands).flatMap(({ rows }) => rows.flat().flatMap((spot) => spot.cards));
    // The first card seen in each place is the one that counts.
    const turned = find(round).board ?? [];
    if (board.length > turned.length) note(round, { board: [...turned, ...board.slice(turned.length)] });
  }
  for (const kept of shuffles()) {
    const playing = table?.live && table.hand === kept.hand;
    if (kept.hand && !kept.verdict && !kept.sealed && !playing) check(kept);
  }
  // Only the oldest sealed shuffle is asked after, once a hand and whenever no table is open.
  const now = table && `${table.table} ${table.hand}`;
  if (!now || now !== asked) checkSealed();
  asked = now;
}

let [asked, unsealing, again] = ["", false, false];
// `strangers` are shuffles of another book that was served from this address.
const [checking, failures, strangers] = [new Set(), new Map(), new Set()];
const waits = (kept) => kept.sealed && !kept.verdict && !strangers.has(kept.round);

async function checkSealed() {
  again = true;
  if (unsealing) return;
  unsealing = true;
  while (again) {
    again = false;
    for (const kept of shuffles().filter(waits)) if (await check(kept)) break;
  }
  unsealing = false;
}

/** Says whether the shuffle is still sealed, or the host could not be reached. */
async function check({ round, hand }) {
  if (checking.has(round) || !find(round) || find(round).verdict) return false;
  checking.add(round);
  let waiting = false;
  try {
    const proof = await ask(`proof?hand=${hand}`);
    const { sealed } = find(round);
    if (sealed && sealed !== proof.book) strangers.add(round);
    else if (!proof.sealed) note(round, { verdict: verdict(find(round), proof), at: Date.now() });
    else {
      waiting = true;
      if (!sealed) note(round, { sealed: proof.book });
    }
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

const SEALED = { grade: "unknown", text: "This phone will check the shuffle when the night closes." };

export function verdictOn(hand) {
  const kept = shuffles().findLast((each) => each.hand === hand && !strangers.has(each.round));
  return kept?.verdict ?? failures.get(kept?.round) ?? (kept?.sealed && SEALED);
}

/** One verdict on all the shuffles that a closing has lately unsealed: the worst of them. */
export function verdictOnNight() {
  const checked = shuffles().filter((kept) => kept.sealed && Date.now() - kept.at < LATELY);
  if (!checked.length) return null;
  const graded = (grade) => checked.filter((kept) => kept.verdict.grade === grade);
  const [wrong, partial] = [graded("wrong"), graded("partial")];
  const count = checked.length === 1 ? "1 shuffle" : `${checked.length} shuffles`;
  if (wrong.length) return { grade: "wrong", text: `Hand ${wrong[0].hand}: ${wrong[0].verdict.text}` };
  return partial.length
    ? { grade: "partial", text: `${count} checked, ${partial.length} with a doubt. See Hands.` }
    : { grade: "fair", text: `${count} checked, with this phone's secret in each.` };
}
