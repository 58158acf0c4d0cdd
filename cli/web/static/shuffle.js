// This phone's part in each shuffle. What it is shown is kept, to be checked when the hand ends.

import { keep, recall, redraw } from "./dom.js";
import { ask, randomHex } from "./link.js";
import { commitment, verdict } from "./proof.js";

const [KEPT, RETRY] = [60, 5000];
const shuffles = () => recall("shuffles") ?? [];
const find = (round) => shuffles().find((kept) => kept.round === round);

function note(round, news) {
  const others = shuffles().filter((kept) => kept.round !== round);
  keep("shuffles", [...others, { ...find(round), round, ...news }].slice(-KEPT));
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
  }
  for (const kept of shuffles()) {
    if (kept.hand && !kept.verdict && !(table?.live && table.hand === kept.hand)) check(kept);
  }
}

const [checking, failures] = [new Set(), new Map()];
async function check({ round, hand }) {
  if (checking.has(round) || !find(round) || find(round).verdict) return;
  checking.add(round);
  try {
    const proof = await ask(`proof?hand=${hand}`);
    note(round, { verdict: verdict(find(round), proof) });
    redraw();
  } catch (error) {
    const refused = error.status === 409;
    const why = refused ? error.message : "Its proof did not arrive, so this phone will ask again.";
    failures.set(round, { grade: "unknown", text: `The shuffle is not checked. ${why}` });
    redraw();
    // A refusal stands until the page is loaded again.
    if (refused) return;
    setTimeout(check, RETRY, { round, hand });
  }
  checking.delete(round);
}

export function verdictOn(hand) {
  const kept = shuffles().findLast((each) => each.hand === hand);
  return kept?.verdict ?? failures.get(kept?.round);
}
