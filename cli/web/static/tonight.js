// The night as everyone sees it, on a phone or on the television.

import { h, sentence, signed } from "./dom.js";
import { hostKey, television } from "./link.js";
import { notice } from "./notice.js";
import { choosing, offerButton, send } from "./offers.js";

const FATES = { waiting: "Waiting for the host", agreed: "Agreed", declined: "The host declined", lapsed: "Not booked" };
const figure = (n) => n.toLocaleString("en");
const who = (name, box) => (name === null ? box : h("bdi", null, name));
/** An amount that the server has written out, coloured by its sign. */
export const amount = (text) =>
  h("b.gain", { class: { up: text.startsWith("+"), down: text.startsWith("-") } }, text.replace("-", "−"));

function request({ id, what, fate, why }, hosting) {
  const reply = (label, agreed) => h(`button.action.${agreed ? "main" : "plain"}`,
    { "data-line": `${label} ${id}`, onclick: () => send("answer", { id, agreed }) }, label);
  return h(`.request.${fate}`, { "data-key": id },
    h("span", null, what, !hosting && h("small", null, FATES[fate], why && `. ${why}`)),
    hosting && [reply("No", false), reply("Agree", true)]);
}

function player({ name, chips, buyIns, ruled, left, counted, net, won, tournament, offers }, { inChips, open }, mine) {
  const result = `${chips.result > 0 ? "+" : ""}${figure(chips.result)}`;
  const buys = buyIns.length > 1 && ` (${buyIns.length > 3 ? `${buyIns.length} buy-ins` : buyIns.map(figure).join(" + ")})`;
  const cards = !tournament || chips.bought > 0 || chips.result !== 0;
  // All that leads from the stack to the result.
  const parts = [
    open && (left ? "Left" : counted && "Counted"),
    cards && (chips.bought ? ["In for ", figure(chips.bought), buys] : "No buy-in yet"),
    !left && chips.cashed > 0 && `${figure(chips.cashed)} cashed or lent`,
    ruled !== 0 && `ruled ${signed(ruled)}`,
    tournament && (cards ? ["tournament ", amount(tournament)] : "Tournament"),
  ].filter(Boolean);
  const outcome = chips.result === 0 ? h("small", null, "even") : [amount(net || result), net && inChips && h("small", null, result.replace("-", "−"))];
  const onclick = offers.length > 0 && choosing(name, offers, "enter");
  return h(`${onclick ? "button" : ""}.player`, { class: { me: name === mine, left: left && open }, "data-line": `player ${name}`, onclick },
    h("span.whose", null, h("bdi", null, name),
      inChips && h("small", null, parts.map((part, place) => [h("span", null, part, place < parts.length - 1 && " ·"), " "]))),
    inChips && h("b.holding", null, cards && figure(left ? chips.cashed : chips.stack)),
    h("span.won", null, tournament ? amount(won) : outcome));
}

export function payment({ from, to, amount, how, offer }, mine, hosting) {
  const own = from === mine;
  const link = how?.site && !television && h(own ? "a.action.main" : "a",
    { href: how.text, target: "_blank", rel: "noopener noreferrer" }, own ? `Pay at ${how.site}` : how.site);
  const words = how && !(link && own) && h("small.how", null, link || how.text.replace(/^https:\/\//, ""));
  return h(".payment", { class: { own: own || to === mine } },
    h("span", null, own ? "You pay " : [who(from, "The box"), h("i", null, " pays ")], to === mine ? "you" : who(to, "the box"), words),
    h("b", null, amount),
    offer && h(".offers", null, own && link, offerButton(offer, hosting ? "enter" : "request")));
}

const settling = ({ payments, paid, waits, hosting, final }, mine) => h("section.settling", { class: { lengthy: payments.length > 6 } },
  h("h2", null, final ? "Who pays whom" : "Leaving early", h("small", null, "over all nights")),
  payments.map((each) => payment(each, mine, hosting)),
  waits.map((line) => h("p.quiet", null, line)),
  payments.length + waits.length === 0 && h("p.square", null, "Everyone is square"),
  final && paid.map((line) => h("p.paid", null, line)));

const entry = ({ time, what, was, stands, fate }) => h(".entry", { class: { fallen: !stands } },
  h("time", null, time.slice(11, 16)),
  h("span", null, h("span.said", null, what), fate && h("small", null, sentence(fate), was && `. It read: ${was}`)));

/** Make the payments small enough for all to show on the television. */
export function fitPayments() {
  const list = document.querySelector(".tv .settling");
  for (let size = 0.8; list && list.scrollHeight > list.clientHeight && size > 0.3; size -= 0.05) {
    list.style.fontSize = `${size}rem`;
  }
}

export function tonight(night, { name }) {
  if (!night.night) return notice("No night yet", h("p", null, "It will appear here when the host opens one."));
  const { players, entries, hosting, open, inChips } = night;
  const offers = night.offers.length > 0 && h(".offers", null, night.offers.map((each) => offerButton(each, hosting ? "enter" : "request")));
  return h(".sheet.tonight", { class: { packed: players.length > 10, sparse: players.length < 7 } },
    h(".heading", null,
      h("h1", null, `Night ${night.night}`, h("small", null, night.date, !open && " · closed")),
      h(".about", null, night.facts.map((fact) => h("span", null, fact)))),
    hostKey() && !hosting && h("p.quiet", null, "This is no longer the host's phone. Scan the host's link again to make it so."),
    h(".requests", null, night.requests.map((each) => request(each, hosting))),
    !hosting && offers,
    (night.final || night.payments.length > 0) && settling(night, name),
    h("section.standing", null,
      h(".columns", null, h("span", null, hosting && open ? "Tap a name" : "Player"),
        inChips && h("span", null, open ? "Stack" : "Cashed"), h("span", null, "Result")),
      h(".players", null, players.map((each) => player(each, night, name)))),
    night.absent.length > 0 && [h("h2", null, "Not here yet"), h(".choices", null, night.absent.map((each) =>
      h("button", { onclick: choosing(each.name, each.offers, "enter") }, h("bdi", null, each.name))))],
    hosting && offers,
    h("section.entries", null,
      night.changes.length > 0 && [h("h2", null, "Changed afterwards"), night.changes.map((change) => h(".entry", null, change))],
      h("h2", null, "Entries"),
      entries.length ? entries.map(entry) : h("p.quiet", null, "None yet."),
      night.earlier > 0 && h("p.quiet", null, `And ${night.earlier} earlier.`)));
}
