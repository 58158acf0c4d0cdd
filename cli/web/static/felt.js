// The table that everyone sees: the seats, and any game's scene. It draws a TableView for the
// phones, the television and the page to share. `taps` makes it touchable.

import { card } from "./cards.js";
import { gain, h } from "./dom.js";

const BY = { computer: "the computer", awake: "on a phone", asleep: "phone away" };
const colour = (seat) => `.colour${seat % 8}`;
const initial = (name) => [...name][0];

function seat(table, player, place) {
  const note = player.note || (player.held > 0 && `${player.held} in hand`);
  const marks = { acting: player.acting, me: place === table.seat, winner: player.winner };
  const net = !table.live && player.net !== 0;
  return h(`.seat${colour(place)}`, { class: marks },
    h(".who", null,
      h(`i.badge.${player.by || "here"}`, { title: BY[player.by] },
        player.by === "computer" ? "••" : initial(player.name)),
      h("bdi.name", null, player.name)),
    player.dealer && h("i.dealer", null, table.stakes.dealer),
    h(".sums", null,
      h("span.stack", { title: "chips" }, player.stack),
      player.score !== 0 && h("span.score", { title: table.score }, `★${player.score}`)),
    h(".note", { class: { gesture: player.gesture } },
      net && [gain(player.net), note && " · "], player.gesture || note),
    player.cards.length > 0 && h(".fan", null, player.cards.map((face) => card(face))));
}

function chips(table, key) {
  const bets = table.bets.filter((bet) => bet.spot === key);
  return h(".bets", { class: { crowded: bets.length > 2 } }, bets.map(({ seat, chips, against }) =>
    h(`i.chip${colour(seat)}`, {
      class: { copper: against },
      "data-key": `${seat} ${chips}`,
      title: `${table.seats[seat].name}: ${chips} ${against ? "against" : "on"}`,
    }, chips)));
}

const beads = (gone) =>
  h(".beads", { title: `${gone} gone` }, [0, 1, 2, 3].map((n) => h("i", { class: { gone: n < gone } })));

function spot(table, place, area, taps) {
  if (!place) return h(".gap");
  const { onclick, ...marks } = taps?.spot(place.key, area) ?? {};
  const betting = table.stakes.banked && place.key;
  const cards = place.cards.map((face, at) => card(face, taps?.draftCard(face, place.key, at)));
  const plate = betting && !cards.length;
  return h(`${onclick ? "button" : ""}.spot`,
    { class: { marked: place.marked, beaten: place.beaten, plate, ...marks }, "data-spot": place.key, onclick },
    h(".fan", null,
      plate ? h("b", null, place.label) : cards.length ? cards : h("span.card.empty")),
    betting ? [place.key in table.case && beads(table.case[place.key]), chips(table, place.key)] : [
      taps?.draftTarget(place.key) || (place.label && h("bdi.label", null, place.label)),
      place.notes.map((note) => h("span.remark", null, note)),
    ]);
}

function area(table, { title, rows, shape, small, seat }, number, taps) {
  const drawn = rows.map((row) => row.map((place) => spot(table, place, number, taps)));
  const bare = !rows.flat().length;
  return h(`section.area.${shape}`, { class: { small, own: seat >= 0 && seat === table.seat } },
    h("h2", null, h("bdi", null, title)),
    shape === "row"
      ? h(".spots", null, drawn, bare && h("span.card.empty"))
      : h(`.spots.columns${rows[0].length}`, null, drawn));
}

export function felt(table, taps, welcome) {
  // Clockwise from the left of whoever is looking, who comes last.
  const seats = table.seats.map((player, place) => seat(table, player, place));
  seats.push(...seats.splice(0, (table.seat ?? -1) + 1));
  const facts = [
    table.pot > 0 && h("span.pot", null, `${table.stakes.middle} ${table.pot}`),
    table.facts.map((fact) => h("span", null, fact)),
    !table.awaits && table.seats.some(({ score }) => score) && h("span", null, `★ ${table.score}`),
    table.real && h("span", null, "Real cards"),
    table.seeded && h("span", null, "Demonstration"),
  ];
  return h(".felt", { class: { drafting: table.drafts } },
    h(`.seats.of${Math.min(seats.length, 9)}`, null, seats),
    h(".middle", null,
      h(".facts", null, facts),
      h(".areas", null, welcome || table.areas.map((each, number) => area(table, each, number, taps)))));
}

/** Shrink a crowded table until it fits. Below `least` it scrolls instead. */
export function fit(least) {
  const [cloth, middle] = [".felt", ".middle"].map((part) => document.querySelector(part));
  for (let zoom = 1; middle && zoom >= least; zoom -= 0.07) {
    middle.style.zoom = zoom;
    if (cloth.scrollHeight <= cloth.clientHeight && cloth.scrollWidth <= cloth.clientWidth) break;
  }
}

export const story = (lines) => h(".story", { role: "log" }, h("div", null, lines.map((line) => h("p", null, line))));
