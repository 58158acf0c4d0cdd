// A tournament's clock: the whole screen, or a strip beside something else.
//
// The server says how long is left, and the page only counts down from that. So the phone's own
// idea of the time never matters. Its count may stop while it sleeps, so it asks again often.

import { surprise } from "./aim.js";
import { button } from "./buttons.js";
import { chime, sounding, switchSound } from "./chime.js";
import { h, patch, redraw } from "./dom.js";
import { ask, oneAtATime, randomHex, television } from "./link.js";
import { offerButton, putQuestion, submit } from "./offers.js";
import { figure } from "./words.js";

// In milliseconds: a tick, and how often to ask the server, usually and once the level has run out.
const [TICK, OFTEN, SOON] = [200, 10000, 400];
// For how long a level counts as new, and as about to end.
const [NEW, LATE] = [8000, 60000];

// Whether there is a tournament, and the server's last answer about its clock.
let [wanted, clock] = [false, null];
// When the server was last asked, when it last answered, and the last tick.
let [asked, heard, ticked] = [0, 0, Date.now()];

const running = () => clock?.open && !clock.state && clock.left !== null;
const left = () => (running() ? Math.max(0, clock.left - (performance.now() - heard)) : clock.left);
const fresh = () => running() && clock.step > 0 && clock.length - left() < NEW;

const load = oneAtATime(async () => {
  if (!wanted) return;
  const before = clock;
  asked = performance.now();
  try {
    const answer = await ask("clock", null, 1);
    [clock, heard] = [wanted && answer.tournament ? answer : null, performance.now()];
  } catch {
    // The page already says when the line is down, and the next tick tries again.
  }
  const stepped = clock?.open && before?.tournament === clock.tournament && before.step !== clock.step;
  if (stepped && (clock.left === null || clock.length - clock.left < LATE)) chime();
  if (clock !== before) surprise(redraw, {});
});

/** Every view is a reason to ask: the book has moved, or the line is back. */
export function followClock(view) {
  wanted = Boolean(view.tournament);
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
  h("span", clock.state || clock.level),
  clock.blinds && h("b.blinds", clock.blinds.join("/"), clock.ante && h("small", ` ante ${clock.ante}`)),
  clock.left !== null && h("b.time", time(left())),
  h("span.field", `${clock.playersLeft} left`));

export const strip = (onclick) => clock &&
  h(`button.strip${clock.open ? ".ticking" : ""}`, { "data-line": "clock", onclick },
    clock.open ? brief() : h("span.brief", `Tournament ${clock.tournament} is over`, h("b", "Prizes ›")));

function bar() {
  const line = (to) => h("path", { d: `M1 1H${1 + 98 * to}` });
  return h("svg.bar", { viewBox: "0 0 100 2", "aria-hidden": "true" }, line(1), line((left() / clock.length).toFixed(3)));
}

function face() {
  const { level, state, blinds, ante, next, breakAfter } = clock;
  const letters = (blinds ?? []).join("").length;
  return h(".face", { class: { ...mood(), endless: clock.left === null } },
    h("h1", level, state && h("i", state)),
    clock.left !== null && [h(".time", { role: "timer", class: { long: left() >= 3600000 } }, time(left())), bar()],
    blinds && h(".blinds", { class: { long: letters > 10, longer: letters > 14 } }, blinds[0], h("i", "/"), blinds[1]),
    ante && h(".ante", "ante ", h("b", ante)),
    h(".ahead",
      next ? h("span", "Next ", h("b", next)) : h("span", "The last level"),
      breakAfter > 0 && h("span", "Break in ", h("b", time(left() + breakAfter)))),
    clock.notes.length > 0 && h(".terms", clock.notes.join(" · ")));
}

function winners() {
  const first = clock.prizes.filter(([place]) => place === "1st");
  return h(".face.ended",
    h("h1", `Tournament ${clock.tournament}`),
    h(".winners", { class: { several: first.length > 1 } }, first.map(([, name]) => h("bdi", name))),
    h(".ante", first.length > 1 ? "share first place" : ["wins ", h("b", first[0]?.[2])]));
}

const tile = (label, value, more) => h(".count", h("span", label), h("b", value), h("small", more));

const prizes = () => h("section.prizes", { class: { lengthy: clock.prizes.length > 3 } },
  h("h2", "Prizes", h("b", clock.pool)),
  clock.prizes.map(([place, name, money]) => h(".prize", h("span", place), h("bdi", name), h("b", money))));

/** Starting and pausing are one tap, since another undoes them. */
function control(offer) {
  if (offer.question) return offerButton(offer, "enter");
  return button(offer.label, () => submit("enter", { id: randomHex(12), action: offer.answers[0][1] }), { tone: "main" });
}

function entrant({ name, place, seat, offers }) {
  const onclick = offers.length > 0 && (() => putQuestion(offers[0], "enter"));
  return h(`${onclick ? "button" : ""}.entrant`, { class: { out: place }, "data-line": `entrant ${name}`, onclick },
    h("bdi", name), h("small", place || seat));
}

export function clockPage() {
  if (!clock) return h(".sheet", h("p.quiet", wanted ? "Looking it up…" : "No tournament is running."));
  const { open, offers, players, moves } = clock;
  const sound = open && h("button.sound", { "aria-pressed": Boolean(sounding()), onclick: switchSound },
    sounding() ? "Sound is on" : "Tap for sound");
  const recording = open && offers.length > 0;
  const field = !television && [h("h2", recording ? "Tap whoever is out" : "Players"), h(".entrants", players.map(entrant))];
  return h(".sheet.clock", { class: { over: !open, moving: moves.length } },
    h(`.dial${open ? ".ticking" : ""}`, open ? face() : winners()),
    offers.length > 0 && h(".offers", offers.map(control)),
    moves.length > 0 && h(".moves", moves.map((move) => h("p", move))),
    h("aside",
      open && h(".counts",
        tile("Players left", clock.playersLeft, `of ${clock.entered}`),
        tile("Average stack", clock.average, clock.bigBlinds > 0 && `${figure(clock.bigBlinds)} BB`)),
      recording ? [field, prizes(), sound] : [prizes(), sound, field]));
}
