// The pages beside the table: the night, one's own chips, finished hands, and the rules.

import { surprise } from "./aim.js";
import { button } from "./buttons.js";
import { h, redraw } from "./dom.js";
import { felt, story } from "./felt.js";
import { ask } from "./link.js";
import { verdictOn, verdictsSeen } from "./shuffle.js";
import { complain } from "./toast.js";
import { payment, tonight } from "./tonight.js";
import { figure, gain, sentence, signed } from "./words.js";

/** Every page, by its address under /api. One with a `label` has a tab, `seated` if only for those
 * with a seat. `asks` gives its query, from the view and what it was opened with. `draw` gets the
 * answer and the view. The open page is asked for again whenever the book changes. */
export const PAGES = {
  tonight: { label: "Tonight", draw: tonight },
  chips: { label: "Chips", draw: chips, seated: true },
  hands: { label: "Hands", draw: hands },
  replay: { under: "hands", draw: replay, asks: (_, chosen) => chosen },
  rules: {
    label: "Rules",
    draw: rules,
    asks: ({ table }, { game }) => ({ game: game ?? table?.game ?? "", table: table?.table ?? 0 }),
  },
};
// Milliseconds before a page that follows the book, or one that failed, asks again.
const [REST, RETRY] = [300, 3000];

export let page = { name: "table" };
let view;

// A phone's Back button leads to the table, not out of the game.
addEventListener("popstate", () => open("table"));

/** With no table to show, the night or a tournament's clock stands in for it, and `page.chosen.idle` says so. */
export function open(name, chosen = {}) {
  if (name !== "table" && !chosen.idle && !history.state) history.pushState("aside", "");
  if (name === "table" && view && !view.table) [name, chosen] = [view.tournament === "running" ? "clock" : "tonight", { idle: true }];
  if (name === "hands") verdictsSeen();
  page = Object.assign(page.name === name ? page : { name }, { chosen });
  redraw();
  load(page);
}

export function followBook(fresh) {
  view = fresh;
  page.due ??= setTimeout((opened) => {
    opened.due = null;
    load(opened);
  }, REST, page);
}

/** One request at a time, until the answer is to the latest question. */
async function load(opened) {
  if (opened !== page || opened.loading || !PAGES[opened.name]) return;
  const query = new URLSearchParams(PAGES[opened.name].asks?.(view, opened.chosen));
  const question = `${query} ${view.position} ${view.edition} ${view.name}`;
  if (question === opened.answered) return;
  opened.loading = true;
  try {
    Object.assign(opened, { found: await ask(`${opened.name}?${query}`), answered: question, fault: "" });
  } catch (error) {
    opened.fault = error.message;
  }
  opened.loading = false;
  surprise(redraw, {});
  setTimeout(load, opened.fault ? RETRY : 0, opened);
}

const tile = (label, value) => h(".tile", h("span", label), h("b", value));

const saveExport = () => ask("export").then(({ text }) => {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: "book.jsonl" }).click();
}, complain);

function chips({ tonight, steps, balance, held, payments, inPlay, history, receipt }, { name }) {
  return h(".sheet",
    tonight && h(".tiles",
      tonight.cashed && !tonight.stack ? tile("Cashed", figure(tonight.cashed)) : tile("Stack", figure(tonight.stack)),
      tile("Bought", figure(tonight.bought)), tile("Result", gain(tonight.result))),
    steps.length > 0 && h("h2", "From cards to payment"),
    steps.map(([what, money]) => h(".line.step", h("span.what", sentence(what)), gain(money))),
    h("p.balance", balance),
    held && h("p", held),
    payments.map((each) => payment(each, name)),
    inPlay && !held && h("p.quiet", "Chips still in play count when they are cashed out."),
    h("h2", "The book's receipt"),
    h("code.receipt", receipt),
    h("p.quiet", "Keep a copy. With it, you can check that nothing up to now is ever changed. ",
      "Save the checker and the book, and open one with the other. Or ",
      h("a", { href: "/static/check.html", target: "_blank" }, "use the host's checker"), "."),
    h(".offers",
      h("a.action", { href: "/check-the-book.html", download: "" }, "Save the checker"),
      button("Save the book", saveExport)),
    h("h2", "Latest in and out"),
    history.map((row) => h(".line",
      h("span.what", sentence(row.what), h("small", `Night ${row.night}`, row.hand && ` · hand ${row.hand}`)),
      row.money ? gain(row.money) : [gain(row.chips), h("span.after", figure(row.stack))])));
}

function hands(found, { name: mine }) {
  const nets = (entries, write) => entries.map(([name, net]) => h("span.net", h("bdi", name), " ", write(net)));
  const line = ({ hand, title, chips, marks, played, rulings }) => {
    const checked = verdictOn(hand);
    const others = Object.entries(chips).filter(([name]) => name !== mine).sort((a, b) => b[1] - a[1]);
    return h("button.line", { "data-line": hand, onclick: () => open("replay", { hand, step: 0 }) },
      Object.hasOwn(chips, mine) && h("span.own", gain(chips[mine])),
      h("span.what", `Hand ${hand} · ${title}`, marks.map((mark) => h("i.mark", mark)),
        h("small", nets(others, gain)),
        played && h("small.overturned", "As played: ", nets(Object.entries(played).filter(([name, net]) => net !== chips[name]), signed)),
        rulings.map((ruling) => h("small", ruling)),
        checked && h(`small.verdict.${checked.grade}`, checked.grade === "fair" ? "Shuffle checked" : checked.text)),
      h("span.after", "›"));
  };
  return h(".sheet", h("h2", "Finished hands"),
    found.length ? found.map(line) : h("p.quiet", "No hand has finished yet."));
}

function replay(found) {
  const { hand, step, steps } = found;
  // Steps count from the one asked for, which may be ahead of the one that has arrived.
  const stepper = (label, to) => {
    const bounded = () => Math.max(0, Math.min(steps - 1, to(page.chosen.step)));
    return button(label, () => open("replay", { hand, step: bounded() }), { disabled: bounded() === page.chosen.step });
  };
  return [
    felt(found),
    story([...(step ? [] : found.notes), ...found.story]),
    h(".dock",
      h(".prompt", `Hand ${hand} · step ${step + 1} of ${steps}`),
      h(".actions", { "data-repeats": true },
        stepper("First", () => 0), stepper("Back", (at) => at - 1),
        stepper("Next", (at) => at + 1), stepper("Last", () => steps))),
  ];
}

function rules({ game, games, html, house, standard, atTable }, { table }) {
  const text = h(".prose");
  // The package's own page of rules, which holds nobody's text.
  text.innerHTML = html;
  const choice = ([name, title]) => h("button", {
    "aria-pressed": name === game,
    onclick: () => open("rules", name === table?.game ? {} : { game: name }),
  }, title);
  const rule = ([name, value, effect]) => h(".line", { class: { changed: value !== standard[name] } },
    h("span.what", sentence(name.replaceAll("-", " ")),
      value !== standard[name] && h("i.mark", `changed from ${standard[name]}`), h("small", effect)),
    h("b", value));
  const ours = [h("h2", atTable ? "House rules at this table" : "Standard house rules"), house.map(rule)];
  const play = [h("h2", `How to play ${games[game]}`), text];
  return h(".sheet", { "data-key": game }, atTable ? [ours, play] : [play, ours],
    h("h2", "Other games"), h(".choices", Object.entries(games).map(choice)));
}

export function sheet() {
  const { name, found, fault } = page;
  if (!found) return h(".sheet", h("p.quiet", fault || "Looking it up…"));
  return [fault && h("p.stale", `This may be out of date. ${fault}`), PAGES[name].draw(found, view)];
}
