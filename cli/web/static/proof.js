// Checking a finished hand's shuffle against what this phone was shown beforehand.

import { fromHex, hmac, sha256, toHex } from "./sha256.js";

const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];
const PACK = [..."SHDC"].flatMap((suit) => RANKS.map((rank) => rank + suit));

export const commitment = (secret) => toHex(sha256(fromHex(secret)));

/** The hand's first shuffle, as in games/core/shuffle.py. */
function shuffled({ packs, jokers, without = [] }, secrets) {
  const key = fromHex(secrets.host + secrets.pledges.map((pledge) => pledge.secret).join(""));
  const place = (number) => toHex(hmac(key, [...new TextEncoder().encode(`0:${number}`)]));
  return Array(packs).fill(jokers ? [...PACK, "JK"] : PACK).flat()
    .filter((card) => !without.includes(card))
    .map((card, number) => ({ card, place: place(number) }))
    .sort((a, b) => (a.place < b.place ? -1 : 1))
    .map(({ card }) => card);
}

const promises = (pledges) => pledges.map((pledge) => `${pledge.seat} ${pledge.commitment}`).join();
const sorted = (cards) => [...cards].sort().join();

function fault(kept, { secrets, cut, cards }) {
  if (commitment(secrets.host) !== kept.round) return "the host's secret is not the one promised";
  if (secrets.pledges.some((p) => p.secret && commitment(p.secret) !== p.commitment)) {
    return "a player's secret is not the one promised";
  }
  if (kept.pledges && promises(kept.pledges) !== promises(secrets.pledges)) {
    return "the commitments are not those that this phone was shown";
  }
  const pack = shuffled(kept.cut ?? cut, secrets);
  const { at, rest } = kept.cut ?? cut;
  const strays = (cards = []) => cards.some((card, place) => card !== "??" && card !== pack[rest + place]);
  if (strays(kept.board)) return "the board is not that of its pack";
  if (strays(kept.later)) return "a card that was dealt later is not the next of its pack";
  const wrong = (some) => sorted(some) !== sorted(pack.slice(at, at + some.length));
  return (wrong(cards) || wrong(kept.cards ?? [])) && "the cards dealt are not those of that pack";
}

/** `grade` is fair, partial or wrong. */
export function verdict(kept, proof) {
  const why = fault(kept, proof);
  if (why) return { grade: "wrong", text: `This shuffle fails its check: ${why}. Tell the table.` };
  const { pledges } = proof.secrets;
  const mine = kept.pledges && pledges.some((pledge) => pledge.secret === kept.secret);
  const dropped = pledges.filter((pledge) => !pledge.secret).map(({ seat }) => proof.names[seat]);
  const doubts = [
    !mine && "it was dealt without this phone's secret",
    mine && dropped.length && `the secret promised by ${dropped.join(" and ")} was left out`,
    kept.unseen && "this phone gave a secret to an earlier shuffle that it never saw dealt",
  ].filter(Boolean);
  return doubts.length
    ? { grade: "partial", text: `The pack matches its secrets, but ${doubts.join(", and ")}.` }
    : { grade: "fair", text: "Shuffle checked, with this phone's secret in it." };
}
