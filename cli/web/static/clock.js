// A tournament's clock: the whole screen, or a strip beside something else.
//
// The server says how long is left, and the page only counts down from that. So the phone's own
// idea of the time never matters. Its count may stop while it sleeps, so it asks again often.

import { surprise } from "./aim.js";
import { chime, sounding, switchSound } from "./chime.js";
import { h, patch, redraw } from "./dom.js";
import { ask, randomHex, television } from "./link.js";
import { offerButton, putQuestion, send } from "./offers.js";

// Milliseconds: between ticks, between askings, between askings once the level has run out, for
// which a level counts as new, and the last of a level.
const [TICK, OFTEN, SOON, NEW, LATE] = [200, 10000, 400, 8000, 60000];

let [clock, heard, asked, asking, wanted, mark] = [null, 0, 0, false, false, ""];
let ticked = Date.now();

const running = () => clock?.open && !clock.state && clock.left !== null;
const left = () => (running() ? Math.max(0, clock.left - (performance.now() - heard)) : clock.left);
const fresh = () => running() && clock.step > 0 && clock.length - left() < NEW;

async function load() {
  if (asking || !wanted) return;
  [asking, asked] = [true, performance.now()];
  const [before, since] = [clock, mark];
  try {
    const answer = await ask("clock", null, 1);
    [clock, heard] = [wanted && answer.tournament ? answer : null, performance.now()];
  } catch {
    // The page already says when the line is down, and the next tick tries again.
  }
  asking = false;
  const stepped = clock?.open && before?.tournament === clock.tournament && before.step !== clock.step;
  if (stepped && (clock.left === null || clock.length - clock.left < LATE)) chime();
  if (clock !== before) surprise(redraw, {});
  if (since !== mark) load();
}

/** Every view is a reason to ask: the book has moved, or the line is back. */
export function followClock(view) {
  [wanted, mark] = [Boolean(view.tournament), {}];
  if (!wanted) clock = null;
  load();
}

function tick() {
  if (document.hidden || !wanted) return;
  const slept = Math.abs(Date.now() - ticked) > OFTEN / 2;
  ticked = Date.now();
  if (slept || performance.now() - asked > (clock && left() !== 0 ? OFTEN : SOON)) load();
  for (const node of running() ? document.querySelectorAll(".ticking") : []) {
    patch(node, [node.matches(".strip") ? brief() : face()]);
  }
}
setInterval(tick, TICK);

function time(milliseconds) {
  const seconds = Math.ceil(milliseconds / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (n) => String(n).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

const mood = () => ({ paused: clock.state, late: running() && left() <= LATE, fresh: fresh(), break: !clock.blinds });

const brief = () => h("span.brief", { class: mood() },
  h("span", null, clock.state || clock.level),
  clock.blinds && h("b.blinds", null, clock.blinds.join("/"), clock.ante && h("small", null, ` ante ${clock.ante}`)),
  clock.left !== null && h("b.time", null, time(left())),
  h("span.field", null, `${clock.playersLeft} left`));

export const strip = (onclick) => clock &&
  h(`button.strip${clock.open ? ".ticking" : ""}`, { "data-line": "clock", onclick },
    clock.open ? brief() : h("span.brief", null, `Tournament ${clock.tournament} is over`, h("b", null, "Prizes ›")));

function bar() {
  const line = (to) => h("path", { d: `M1 1H${1 + 98 * to}` });
  return h("svg.bar", { viewBox: "0 0 100 2", "aria-hidden": "true" }, line(1), line((left() / clock.length).toFixed(3)));
}

function face() {
  const { level, state, blinds, ante, next, breakAfter } = clock;
  const letters = (blinds ?? []).join("").length;
  return h(".face", { class: { ...mood(), endless: clock.left === null } },
    h("h1", null, level, state && h("i", null, state)),
    clock.left !== null && [h(".time", { role: "timer", class: { long: left() >= 3600000 } }, time(left())), bar()],
    blinds && h(".blinds", { class: { long: letters > 10, longer: letters > 14 } }, blinds[0], h("i", null, "/"), blinds[1]),
    ante && h(".ante", null, "ante ", h("b", null, ante)),
    h(".ahead", null,
      next ? h("span", null, "Next ", h("b", null, next)) : h("span", null, "The last level"),
      breakAfter > 0 && h("span", null, "Break in ", h("b", null, time(left() + breakAfter)))),
    clock.notes.length > 0 && h(".terms", null, clock.notes.join(" · ")));
}

function winners() {
  const first = clock.prizes.filter(([place]) => place === "1st");
  return h(".face.ended", null,
    h("h1", null, `Tournament ${clock.tournament}`),
    h(".winners", { class: { several: first.length > 1 } }, first.map(([, name]) => h("bdi", null, name))),
    h(".ante", null, first.length > 1 ? "share first place" : ["wins ", h("b", null, first[0]?.[2])]));
}

const figure = (label, value, more) => h(".count", null, h("span", null, label), h("b", null, value), h("small", null, more));

const prizes = () => h("section.prizes", { class: { lengthy: clock.prizes.length > 3 } },
  h("h2", null, "Prizes", h("b", null, clock.pool)),
  clock.prizes.map(([place, name, money]) => h(".prize", null, h("span", null, place), h("bdi", null, name), h("b", null, money))));

/** Starting and pausing are one tap, since another undoes them. */
function control(offer) {
  if (offer.question) return offerButton(offer, "enter");
  const onclick = () => send("enter", { id: randomHex(12), action: offer.answers[0][1] });
  return h("button.action.main", { onclick }, offer.label);
}

function entrant({ name, place, seat, offers }) {
  const onclick = offers.length > 0 && (() => putQuestion(offers[0], "enter"));
  return h(`${onclick ? "button" : ""}.entrant`, { class: { out: place }, "data-line": `entrant ${name}`, onclick },
    h("bdi", null, name), h("small", null, place || seat));
}

export function clockPage() {
  if (!clock) return h(".sheet", null, h("p.quiet", null, wanted ? "Looking it up…" : "No tournament is running."));
  const { open, offers, players, moves } = clock;
  const sound = open && h("button.sound", { "aria-pressed": String(Boolean(sounding())), onclick: switchSound },
    sounding() ? "Sound is on" : "Tap for sound");
  const recording = open && offers.length > 0;
  const field = !television && [h("h2", null, recording ? "Tap whoever is out" : "Players"), h(".entrants", null, players.map(entrant))];
  return h(".sheet.clock", { class: { over: !open, moving: moves.length } },
    h(`.dial${open ? ".ticking" : ""}`, null, open ? face() : winners()),
    offers.length > 0 && h(".offers", null, offers.map(control)),
    moves.length > 0 && h(".moves", null, moves.map((move) => h("p", null, move))),
    h("aside", null,
      open && h(".counts", null,
        figure("Players left", clock.playersLeft, `of ${clock.entered}`),
        figure("Average stack", clock.average, clock.bigBlinds > 0 && `${clock.bigBlinds.toLocaleString("en")} BB`)),
      recording ? [field, prizes(), sound] : [prizes(), sound, field]));
}
