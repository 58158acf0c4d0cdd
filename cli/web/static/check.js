// The page that a player keeps, to check an export against a receipt.

import { h } from "./dom.js";
import { checkReceipt, money, movesOf, readExport, readReceipts } from "./verify.js";
import { sentence } from "./words.js";

const [file, receipt, found] = ["file", "receipt", "found"].map((id) => document.getElementById(id));
let [book, chosen] = [null, 0];

const verdict = (grade, title, text) => h(`.verdict.${grade}`, h("h2", title), h("p", text));
const failed = (error) => found.replaceChildren(verdict("bad", "Do not trust this export", error.message));
const when = (time) => String(time).slice(0, 16).replace("T", " at ");

function account(covered) {
  const moves = movesOf(book, chosen);
  const balance = moves.reduce((sum, { amount }) => sum + amount, 0);
  const row = ({ why, night, time, amount }) => h(".row",
    h("span", sentence(String(why)), h("small", night ? `Night ${night} · ` : "", when(time))),
    h("b", amount > 0 ? "+" : "−", money(book, amount)));
  const part = (title, rows) => rows.length > 0 && [h("h3", title), rows.reverse().map(row)];
  return h("",
    h("h2.balance", balance ? `You ${balance > 0 ? "are owed" : "owe"} ${money(book, balance)}` : "You are all square"),
    h("p.quiet", "Chips still in play count when they are cashed out."),
    part(covered ? "Since your receipt: see that you know of these" : "Latest first", moves.filter((move) => move.position > covered)),
    part("Covered by your receipt", moves.filter((move) => move.position <= covered)));
}

function draw() {
  if (!book) return;
  const receipts = readReceipts(receipt.value);
  try {
    receipts.filter(Boolean).forEach((each) => checkReceipt(book, each));
  } catch (error) {
    return failed(error);
  }
  const covered = Math.max(0, ...receipts.map((each) => each?.position ?? 0));
  const events = book.hashes.length - 1;
  const later = events > covered ? ` ${events - covered} of the ${events} events came after that, and only a later receipt covers them.` : "";
  const onchange = ({ target }) => {
    chosen = Number(target.value);
    draw();
  };
  const people = [...book.people].filter(([, { into }]) => !into);
  found.replaceChildren(
    receipts.includes(null)
      ? verdict("unsure", "That receipt is garbled", "It says nothing for or against the book. Copy it again, from ck1- to its end.")
      : covered
        ? verdict("good", "The book agrees with your receipt", `Nothing up to ${when(book.times[covered])} has been changed.${later}`)
        : verdict("unsure", "Now paste a receipt", `The ${events} events fit together. Only a receipt shows that they were not all written afresh.`),
    h("label", "Who are you?", h("select", { onchange },
      h("option", { value: 0 }, "Choose your name"),
      people.map(([player, { name }]) => h("option", { value: player, selected: player === chosen }, name)))),
    chosen ? account(covered) : "");
}

async function load() {
  const [picked] = file.files;
  [book, chosen] = [null, 0];
  found.replaceChildren();
  const current = () => file.files[0] === picked;
  const progress = (done, all) => {
    if (current()) found.replaceChildren(h("p", `Checked ${done} of ${all} events…`));
    return new Promise((resume) => setTimeout(resume));
  };
  try {
    const read = picked && (await readExport(await picked.text(), progress));
    if (current()) book = read;
    draw();
  } catch (error) {
    if (current()) failed(error);
  }
}

file.onchange = load;
receipt.oninput = draw;
