// The table that everyone sees: the seats, and any game's scene. It draws a TableView for the
// phones, the television and the page to share. `taps` makes it touchable.

import { card } from "./cards.js";
import { h } from "./dom.js";
import { figure, gain, untyped } from "./words.js";

const BY = { computer: "the computer", awake: "on a phone", asleep: "phone away" };
const colour = (seat) => `.colour${seat % 8}`;
const initial = (name) => [...name][0];

/** `showing` is the cards that lie face up before the seat, where those are drawn with it. */
function seat(table, player, place, showing = []) {
  const { chips: staked, status, to_call: due } = player.wager ?? {};
  // With turns, only one player's call matters, and that is on their button.
  const owing = due > 0 && !table.seats.some(({ lit }) => lit) && `${figure(due)} to call`;
  const holding = !table.result && player.held > 0 && !player.cards.length && !player.wager && `${player.held} in hand`;
  // The name of one's own hand is beside its cards.
  const named = !(player.wager && place === table.seat && table.cards.length) && player.note;
  const note = (status === "all in" && !showing.length ? status : named) || status || owing || holding;
  const cards = [...player.cards, ...showing];
  const stack = player.stack === null ? "" : figure(player.stack);
  const marks = {
    me: place === table.seat,
    acting: player.lit,
    winner: player.winner,
    resting: player.resting || status === "out",
    allin: status === "all in",
    settled: !table.live && player.net !== 0,
  };
  return h(`.seat${colour(place)}`, { class: marks },
    h(".who",
      h(`i.badge.${player.by || "here"}`, { title: BY[player.by] },
        player.by === "computer" ? "••" : initial(player.name)),
      h("bdi.name", player.name)),
    player.button && h("i.dealer", table.stakes.dealer),
    h(".sums",
      h("span.stack", { title: "chips", class: { long: stack.length > 7 } }, stack),
      player.score !== 0 && h("span.score", { title: table.score }, `★${player.score}`)),
    h(".note", { class: { gesture: player.gesture } },
      marks.settled && gain(player.net),
      staked > 0 && h("i.staked", { title: "bet" }, figure(staked)),
      h("span", player.gesture || note)),
    cards.length > 0 && h(".fan", cards.map((face) => card(face))));
}

/** The bets on a spot. A pile of several people's has no seat. */
function chips(table, key) {
  const drawn = table.piles.filter((bet) => bet.spot === key);
  return h(".bets", { class: { crowded: drawn.length > 2 } }, drawn.map(({ seat, chips, against }) =>
    h(`i.chip${seat < 0 ? ".pile" : colour(seat)}`, {
      class: { copper: against },
      "data-key": `${seat} ${chips}`,
      title: `${table.seats[seat]?.name ?? "Others"}: ${chips} ${against ? "against" : "on"}`,
    }, chips)));
}

const beads = (gone) =>
  h(".beads", { title: `${gone} gone` }, [0, 1, 2, 3].map((n) => h("i", { class: { gone: n < gone } })));

function spot(table, place, area, taps) {
  if (!place) return h(".gap");
  const { onclick, why, ...marks } = taps?.spot(place.key, area) ?? {};
  const betting = table.stakes.banked && place.key;
  const cards = place.cards.map((face, at) => card(face, taps?.draftCard(face, place.key, at)));
  const plate = betting && !cards.length;
  return h(`${onclick ? "button" : ""}.spot`,
    { class: { marked: place.marked, beaten: place.beaten, plate, ...marks }, "data-spot": place.key, "data-why": why, onclick },
    h(".fan",
      plate ? h("b", place.label) : cards.length ? cards : h("span.card.empty")),
    betting ? [place.key in table.case && beads(table.case[place.key]), chips(table, place.key)] : [
      taps?.draftTarget(place.key) || (place.label && h("bdi.label", place.label)),
      place.notes.map((note) => h("span.remark", untyped(note))),
    ]);
}

function area(table, { title, rows, shape, small, seat, deciding, follows_hands: board }, number, taps) {
  const drawn = rows.map((row) => row.map((place) => spot(table, place, number, taps)));
  const bare = !rows.flat().length;
  return h(`section.area.${shape}`, { class: { small, deciding, board, held: seat >= 0, own: seat >= 0 && seat === table.seat } },
    // A title that only begins with a right-to-left name still reads from the left.
    h("h2", title === table.seats[seat]?.name ? h("bdi", title) : title),
    shape === "row"
      ? h(".spots", drawn, bare && h("span.card.empty"))
      : h(`.spots.columns${rows[0].length}`, drawn));
}

/** How a hand ended: for its players, their own part first. */
const result = ({ own, luck, headline, detail, final }) =>
  h(".result", { class: { final, lucky: luck > 0, unlucky: luck < 0 }, role: "status" },
    final && h("small.over", "★ Game over ★"),
    h("h1", own || headline),
    own && headline && h("p", headline),
    detail && h("small", detail));

/** The chips in the middle. Each of several pots has a dot for every seat that may win it or,
 * once no chips are left there, the names of those who did. */
function pots({ middle: pot, pots, stakes, seats }) {
  if (pots.length < 2) return pot > 0 && h("span.pot", `${stakes.middle} ${figure(pot)}`);
  const who = (those) =>
    !pot && those.length < 3 ? [h("small", "to "), those.map((seat) => h("small.taker", seats[seat].name))]
    : those.length > 10 ? h("small", `for ${those.length}`)
    : those.map((seat) => h(`i.dot${colour(seat)}`));
  return pots.map((each, place) =>
    h("span.pot", { title: each.seats.map((seat) => seats[seat].name).join(", ") },
      `${place ? "Side" : "Main"} ${figure(each.chips)} `,
      who(each.seats)));
}

/** Where players bet into a pot, they sit on two sides of it, each behind their own cards and bet. */
function ring(table, facts, taps, welcome) {
  const showing = (place) => table.areas.filter(({ seat }) => seat === place).flatMap(({ rows }) => rows.flat().flatMap(({ cards }) => cards));
  const seats = table.seats.map((player, place) => seat(table, player, place, showing(place)));
  const near = Math.floor(seats.length / 2);
  // Clockwise from the left of the far side, with whoever is looking in the middle of the near one.
  if (table.seat >= 0) seats.push(...seats.splice(0, (table.seat + Math.ceil(near / 2)) % seats.length));
  const side = (name, those) => h(`.side.${name}`, { class: { full: seats.length > 8 } }, those);
  return h(".felt.ring", { class: { over: table.result } },
    side("far", seats.slice(0, seats.length - near)),
    h(".middle",
      table.result && result(table.result),
      (!table.result || table.pots.length > 1) && h(".pots", pots(table)),
      h(".areas", welcome || table.areas.map((each, number) => each.seat < 0 && area(table, each, number, taps))),
      !table.result && h(".facts", facts)),
    side("near", seats.slice(seats.length - near)));
}

export function felt(table, taps, welcome) {
  const facts = [
    table.facts.map((fact) => h("span", { class: { loud: fact === table.notice } }, fact)),
    !table.live && !table.stakes.fixed && table.seats.some(({ score }) => score) && h("span", `★ ${table.score}`),
    table.real && !table.stakes.fixed && h("span", "Real cards"),
    table.seeded && h("span", "Demonstration"),
  ];
  if (table.stakes.fixed && table.seats.length <= 10) return ring(table, facts, taps, welcome);
  // Clockwise from the left of whoever is looking, who comes last.
  const seats = table.seats.map((player, place) => seat(table, player, place));
  seats.push(...seats.splice(0, (table.seat ?? -1) + 1));
  return h(".felt", { class: { drafting: table.drafts, over: table.result } },
    table.result && result(table.result),
    h(`.seats.of${seats.length}`, { class: { many: seats.length > 6, crowd: seats.length > 10 } }, seats),
    h(".middle",
      table.stakes.fixed && h(".pots", pots(table)),
      h(".facts", !table.stakes.fixed && pots(table), facts),
      h(".areas", welcome || table.areas.map((each, number) => area(table, each, number, taps)))));
}

/** Draw the table in `root` as large as fits, from `most` down. Below `least` it scrolls instead. */
export function fit(root, least, most) {
  const [cloth, middle] = [".felt", ".middle"].map((part) => root.querySelector(part));
  if (!middle) return;
  cloth.classList.add("measuring");
  for (let zoom = most; zoom >= least; zoom -= 0.07) {
    middle.style.zoom = zoom;
    if (cloth.scrollHeight <= cloth.clientHeight && cloth.scrollWidth <= cloth.clientWidth) break;
  }
  cloth.classList.remove("measuring");
}

export const story = (lines) => h(".story", { role: "log" }, h("div", lines.map((line) => h("p", untyped(line)))));
