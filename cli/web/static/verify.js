// Checking an export by docs/format.md. It adds up the money itself, so as to trust nobody's sums.

import { sha256, toHex } from "./sha256.js";
import { decimal } from "./words.js";

const ENVELOPE = ["position", "transaction", "command", "stream", "version", "topic", "time", "digest"];
const WHOLE = "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF";
const THOUSANDTHS = "BHD IQD JOD KWD LYD OMR TND";
const encoder = new TextEncoder();
const sha = (text) => toHex(sha256(encoder.encode(text)));

function need(holds, message) {
  if (!holds) throw new Error(message);
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** The hash of every event, and the people and money that the events come to. */
export async function readExport(text, progress) {
  const lines = text.split(/[\r\n]+/).filter((line) => line.trim());
  const book = { id: "", code: "USD", hashes: ["0".repeat(64)], times: [""], people: new Map(), moves: [] };
  need(parsed(lines[0])?.hash, "This file is not an export of a book. Ask the host for one that ends in .jsonl.");
  for (const [before, line] of lines.entries()) {
    const [event, position] = [parsed(line), before + 1];
    need(event?.hash, `Event ${position} cannot be read. The file is damaged or cut short, so get it again.`);
    need(event.position === position, `Event ${position} is missing or out of its place.`);
    const hash = sha([book.hashes[before], ...ENVELOPE.map((key) => event[key])].join("\n"));
    const intact = event.body === null || sha(event.body) === event.digest;
    need(hash === event.hash && intact, `Event ${position} was changed after it was written.`);
    // Only cards that are still secret may be kept back.
    need(event.body !== null || /^(hand|table)-/.test(event.stream), `Event ${position} has been blanked out.`);
    book.hashes.push(hash);
    book.times.push(event.time);
    if (String(event.stream).startsWith("book-")) apply(book, event, parsed(event.body) ?? {});
    if (position % 1000 === 0) await progress(position, lines.length);
  }
  need(book.id, "This export does not start with the opening of a book.");
  return book;
}

function apply(book, { topic, position, time }, body) {
  const [kind, version] = topic.split("/");
  const known = () => need(version === "1" && !(body.format > 1), "A newer casekeeper wrote this book. Get a newer copy of this page.");
  const person = (fields) => book.people.set(body.player, { ...book.people.get(body.player), ...fields });
  const handle = {
    "book.opened": () => position === 1 && (book.id = body.book),
    "book.currency-chosen": () => {
      need(!book.moves.length || book.code === body.code, `Event ${position} changes the currency after money has moved.`);
      book.code = String(body.code);
    },
    "book.player-named": () => person({ name: body.name }),
    "book.player-aliased": () => person({ into: body.into }),
    "book.money-moved": () => {
      const sound = Number.isSafeInteger(body.amount) && body.amount > 0 && body.source !== body.target;
      need(sound, `Event ${position} does not move a whole amount between two accounts.`);
      book.moves.push({ ...body, position, time });
    },
  }[kind];
  if (!handle) return;
  known();
  handle();
}

/** The receipts in a message, whatever a chat did to them. A garbled one is null. */
export function readReceipts(text) {
  const plain = text.normalize("NFKC").toLowerCase().replace(/[\u2010-\u2015\u2212]/g, "-").replace(/[^a-z0-9-]/g, "");
  const found = plain.split("ck1-").slice(1).map((rest) => {
    const [, line, id, position, hash, check] = /^(([0-9a-f]{16})-(\d{1,15})-([0-9a-f]{32}))-([0-9a-f]{4})/.exec(rest) ?? [];
    return line && sha(`ck1-${line}`).startsWith(check) ? { id, position: Number(position), hash } : null;
  });
  return found.length || !text.trim() ? found : [null];
}

export function checkReceipt(book, { id, position, hash }) {
  need(id === book.id, "Your receipt is for another book, or this one was started afresh.");
  need(position < book.hashes.length, "This export ends before your receipt. It is an older copy, or its end was cut off.");
  need(book.hashes[position].startsWith(hash), "The history was rewritten after you were given your receipt.");
}

/** Who a player is, once merges are applied. */
function kept({ people }, player) {
  for (let steps = people.size; steps && people.get(player)?.into; steps--) player = people.get(player).into;
  return player;
}

/** Each transfer into or out of someone's balance. */
export function movesOf(book, player) {
  const own = (account) => /^balance:\d+$/.test(account) && kept(book, Number(account.slice(8))) === player;
  return book.moves
    .map((move) => ({ ...move, amount: move.amount * (own(move.target) - own(move.source)) }))
    .filter(({ amount }) => amount);
}

export function money({ code }, amount) {
  const places = WHOLE.includes(code) ? 0 : THOUSANDTHS.includes(code) ? 3 : 2;
  return `${decimal(Math.abs(amount), places)} ${code}`;
}
