// The night as everyone sees it, on a phone or on the television.

import { button } from "./buttons.js";
import { h } from "./dom.js";
import { hostKey, television } from "./link.js";
import { notice } from "./notice.js";
import { chooseAmong, offerButton, submit } from "./offers.js";
import { figure, gain, sentence, signed } from "./words.js";

const FATES = { waiting: "Waiting for the host", agreed: "Agreed", declined: "The host declined", lapsed: "Not booked" };
const who = (name, box) => (name === null ? box : h("bdi", name));

function request({ id, what, fate, why }, hosting) {
  const reply = (label, agreed) => button(label, () => submit("answer", { id, agreed }), { tone: agreed && "main", line: `${label} ${id}` });
  return h(`.request.${fate}`, { "data-key": id },
    h("span", what, !hosting && h("small", FATES[fate], why && `. ${why}`)),
    hosting && [reply("No", false), reply("Agree", true)]);
}

function player({ name, chips, buyIns, ruled, left, counted, net, won, tournament, offers }, { inChips, open }, mine) {
  const buys = buyIns.length > 1 && ` (${buyIns.length > 3 ? `${buyIns.length} buy-ins` : buyIns.map(figure).join(" + ")})`;
  const cards = !tournament || chips.bought > 0 || chips.result !== 0;
  // All that leads from the stack to the result.
  const parts = [
    open && (left ? "Left" : counted && "Counted"),
    cards && (chips.bought ? ["In for ", figure(chips.bought), buys] : "No buy-in yet"),
    !left && chips.cashed > 0 && `${figure(chips.cashed)} cashed or lent`,
    ruled !== 0 && `ruled ${signed(ruled)}`,
    tournament && (cards ? ["tournament ", gain(tournament)] : "Tournament"),
  ].filter(Boolean);
  const outcome = chips.result === 0 ? h("small", "even") : [gain(net || chips.result), net && inChips && h("small", signed(chips.result))];
  const onclick = offers.length > 0 && (() => chooseAmong(name, offers, "enter"));
  return h(`${onclick ? "button" : ""}.player`, { class: { me: name === mine, left: left && open }, "data-line": `player ${name}`, onclick },
    h("span.whose", h("bdi", name),
      inChips && h("small", parts.map((part, place) => [h("span", part, place < parts.length - 1 && " ·"), " "]))),
    inChips && h("b.holding", cards && figure(left ? chips.cashed : chips.stack)),
    h("span.won", tournament ? gain(won) : outcome));
}

export function payment({ from, to, amount, how, offer }, mine, hosting) {
  const own = from === mine;
  const link = how?.site && !television && h(own ? "a.action.main" : "a",
    { href: how.text, target: "_blank", rel: "noopener noreferrer" }, own ? `Pay at ${how.site}` : how.site);
  const words = how && !(link && own) && h("small.how", link || how.text.replace(/^https:\/\//, ""));
  return h(".payment", { class: { own: own || to === mine } },
    h("span", own ? "You pay " : [who(from, "The box"), h("i", " pays ")], to === mine ? "you" : who(to, "the box"), words),
    h("b", amount),
    offer && h(".offers", own && link, offerButton(offer, hosting ? "enter" : "request")));
}

const settling = ({ payments, paid, waits, hosting, final }, mine) => h("section.settling", { class: { lengthy: payments.length > 6 } },
  h("h2", final ? "Who pays whom" : "Leaving early", h("small", "over all nights")),
  payments.map((each) => payment(each, mine, hosting)),
  waits.map((line) => h("p.quiet", line)),
  payments.length + waits.length === 0 && h("p.square", "Everyone is square"),
  final && paid.map((line) => h("p.paid", line)));

const entry = ({ time, what, was, stands, fate }) => h(".entry", { class: { fallen: !stands } },
  h("time", time.slice(11, 16)),
  h("span", h("span.said", what), fate && h("small", sentence(fate), was && `. It read: ${was}`)));

/** Make the payments small enough for all to show on the television. */
export function fitPayments() {
  const list = document.querySelector(".tv .settling");
  for (let size = 0.8; list && list.scrollHeight > list.clientHeight && size > 0.3; size -= 0.05) {
    list.style.fontSize = `${size}rem`;
  }
}

export function tonight(night, { name }) {
  if (!night.night) return notice("No night yet", h("p", "It will appear here when the host opens one."));
  const { players, entries, hosting, open, inChips } = night;
  const offers = night.offers.length > 0 && h(".offers", night.offers.map((each) => offerButton(each, hosting ? "enter" : "request")));
  return h(".sheet.tonight", { class: { packed: players.length > 10, sparse: players.length < 7 } },
    h(".heading",
      h("h1", `Night ${night.night}`, h("small", night.date, !open && " · closed")),
      h(".about", night.facts.map((fact) => h("span", fact)))),
    hostKey() && !hosting && h("p.quiet", "This is no longer the host's phone. Scan the host's link again to make it so."),
    h(".requests", night.requests.map((each) => request(each, hosting))),
    !hosting && offers,
    (night.final || night.payments.length > 0) && settling(night, name),
    h("section.standing",
      h(".columns", h("span", hosting && open ? "Tap a name" : "Player"),
        inChips && h("span", open ? "Stack" : "Cashed"), h("span", "Result")),
      h(".players", players.map((each) => player(each, night, name)))),
    night.absent.length > 0 && [h("h2", "Not here yet"), h(".choices", night.absent.map((each) =>
      h("button", { onclick: () => chooseAmong(each.name, each.offers, "enter") }, h("bdi", each.name))))],
    hosting && offers,
    h("section.entries",
      night.changes.length > 0 && [h("h2", "Changed afterwards"), night.changes.map((change) => h(".entry", change))],
      h("h2", "Entries"),
      entries.length ? entries.map(entry) : h("p.quiet", "None yet."),
      night.earlier > 0 && h("p.quiet", `And ${night.earlier} earlier.`)));
}
