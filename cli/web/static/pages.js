// The pages beside the table: one's own chips, finished hands, and the rules.

import { gain, h, redraw, toast } from "./dom.js";
import { felt, story } from "./felt.js";
import { ask } from "./link.js";
import { verdictOn } from "./shuffle.js";

export let page = { name: "table" };

// A phone's Back button leads to the table, not out of the game.
addEventListener("popstate", () => open("table"));

export const refresh = () => ["chips", "hands"].includes(page.name) && open(page.name);

export async function open(name, query = "") {
  if (name !== "table" && !history.state) history.pushState("aside", "");
  const opened = (page = { name, query, found: page.name === name ? page.found : null });
  redraw();
  if (name === "table") return;
  try {
    opened.found = await ask(`${name}?${query}`);
  } catch (error) {
    if (opened.found) toast(error.message);
    opened.fault = error.message;
  }
  redraw();
}

const figure = (label, value) => h(".figure", null, h("span", null, label), h("b", null, value));

function chips({ tonight, balance, inPlay, history, receipt }) {
  return h(".sheet", null,
    tonight && h(".figures", null,
      figure("Stack", tonight.stack), figure("Bought", tonight.bought), figure("Result", gain(tonight.result))),
    h("p.balance", null, balance),
    inPlay && h("p.quiet", null, "Chips still in play count when they are cashed out."),
    h("h2", null, "The book's receipt"),
    h("code.receipt", null, receipt),
    h("p.quiet", null, "Keep a copy. With it, an audit shows whether anything up to now was changed."),
    h("h2", null, "Latest chips in and out"),
    history.map((row) => h(".line", null,
      h("span", null, row.what, h("small", null, `Night ${row.night}`, row.hand && ` · hand ${row.hand}`)),
      gain(row.chips), h("span.after", null, row.stack))));
}

function hands(found) {
  const line = ({ hand, title, chips }) => {
    const checked = verdictOn(hand);
    return h("button.line", { onclick: () => open("replay", `hand=${hand}`) },
      h("span", null, `Hand ${hand} · ${title}`,
        h("small", null, Object.entries(chips).map(([name, net]) => h("span.net", null, h("bdi", null, name), " ", gain(net)))),
        checked && h(`small.verdict.${checked.grade}`, null, checked.grade === "fair" ? "Shuffle checked" : checked.text)),
      h("span.after", null, "›"));
  };
  return h(".sheet", null, h("h2", null, "Finished hands"),
    found.length ? found.map(line) : h("p.quiet", null, "No hand has finished yet."));
}

function replay(found) {
  const { hand, step, steps } = found;
  const go = (to) => open("replay", `hand=${hand}&step=${to}`);
  const stepper = (label, to) =>
    h("button.action.plain", { disabled: to === step || to < 0 || to >= steps, onclick: () => go(to) }, label);
  return [
    felt(found),
    story([...(step ? [] : found.notes), ...found.story]),
    h(".dock", null,
      h(".prompt", null, `Hand ${hand} · step ${step + 1} of ${steps}`),
      h(".actions", null,
        stepper("First", 0), stepper("Back", step - 1), stepper("Next", step + 1), stepper("Last", steps - 1))),
  ];
}

function rules({ game, games, html, house }, table) {
  const text = h(".prose");
  // The package's own page of rules, which holds nobody's text.
  text.innerHTML = html;
  const choice = ([name, title]) => h("button", {
    "aria-pressed": String(name === game),
    onclick: () => open("rules", `game=${name}&table=${table?.table ?? 0}`),
  }, title);
  return h(".sheet", null,
    h(".choices", null, Object.entries(games).map(choice)),
    text,
    h("h2", null, table?.game === game ? "House rules at this table" : "Standard house rules"),
    house.map(([name, value, effect]) =>
      h(".line", null, h("span", null, name, h("small", null, effect)), h("b", null, value))));
}

export function sheet(table) {
  const draw = { chips, hands, replay, rules }[page.name];
  return page.found ? draw(page.found, table) : h(".sheet", null, h("p.quiet", null, page.fault ?? "Looking it up…"));
}
