// The page as a whole: choosing a seat, the table and its pages, or the television's view.

import { card } from "./cards.js";
import { h, patch, redraw, toast } from "./dom.js";
import { felt, fit, story } from "./felt.js";
import { listen, reconnect, takeSeat, television } from "./link.js";
import { open, page, refresh, sheet } from "./pages.js";
import { takePart, witness } from "./shuffle.js";
import { dock, follow, taps, waiting } from "./taps.js";

const app = document.getElementById("app");
let view = null;
let [lost, shut, watching, seating] = [false, "", television, false];

const emblem = () => h(".emblem", null, ["AS", "KH", "QC", "JD"].map((face) => card(face)));

const welcome = ({ title }) =>
  h(".notice.welcome", null, emblem(), h("h1", null, title), h("p", null, "New to it? Tap Rules, above."));

function notice(title, ...rest) {
  return h(".felt.notice", null, emblem(), h("h1", null, title), rest);
}

function lobby() {
  const sit = (name) => async () => {
    if (seating) return;
    seating = true;
    await takeSeat(name).catch((error) => toast(error.message));
    seating = false;
  };
  const watch = () => {
    watching = true;
    redraw();
  };
  return notice("Who are you?",
    h("p", null, view.people.length ? "Tap your name. This phone then keeps your seat." : "The host has named nobody yet."),
    h(".people", null, view.people.map(({ name, taken }) =>
      h("button.action.main", { disabled: taken, onclick: sit(name) },
        h("bdi", null, name), taken && h("small", null, "seated")))),
    h("button.action.plain", { onclick: watch }, "Just watch"));
}

function header() {
  const { table, name } = view;
  const tab = (label, to, query, also) => h("button", {
    "aria-pressed": String(page.name === to || page.name === also),
    class: { calling: to === "table" && table?.seats[table.seat]?.acting },
    onclick: () => open(to, query),
  }, label);
  const sit = () => {
    watching = false;
    open("table");
  };
  return h("header", null,
    h(".title", null, h("b", null, table?.title ?? "casekeeper"),
      h("small", null, h("bdi", null, name || "Watching"), table?.hand > 0 && ` · hand ${table.hand}`)),
    !television && h("nav", null,
      tab("Table", "table"),
      name ? tab("Chips", "chips") : h("button", { onclick: sit }, "Sit"),
      tab("Hands", "hands", "", "replay"),
      tab("Rules", "rules", table ? `game=${table.game}&table=${table.table}` : "")));
}

function room() {
  const { table, tables } = view;
  if (!table) return notice("No table is open", h("p", null, "It will appear here when the host starts a game."));
  return [
    tables.length > 1 && h(".choices", null, tables.map((other) => h("button", {
      "aria-pressed": String(other.table === table.table),
      onclick: () => reconnect(other.table),
    }, `Table ${other.table} · ${other.title}`))),
    felt(table, taps, table.hand === 0 && welcome(table)),
    story(table.story),
    television ? h(".dock", null, h(".prompt", null, waiting(table))) : dock(),
  ];
}

function screen() {
  if (shut) return notice("Scan the code", h("p", null, shut));
  if (!view) return notice("Finding the table…");
  if (!view.name && !watching) return lobby();
  return [header(), page.name === "table" ? room() : sheet(view.table)];
}

addEventListener("redraw", () => {
  patch(app, [screen()].flat(Infinity).filter(Boolean));
  app.classList.toggle("lost", lost && Boolean(view) && !shut);
  app.classList.toggle("telling", page.name === "replay" || (view?.table?.hand > 0 && !view.table.live));
  fit(television ? 0.4 : 0.7);
  app.dataset.position = view?.position ?? "";
});

/** What the pages beside the table depend on. */
const gist = (seen) => {
  const { hand, live, seats = [] } = seen?.table ?? {};
  return [hand, live, seats.find(({ name }) => name === seen.name)?.stack].join();
};

addEventListener("resize", redraw);
document.documentElement.classList.toggle("tv", television);
redraw();
listen((kind, news) => {
  if (kind === "shuffle") return takePart(news);
  if (kind === "trouble") return toast(news);
  if (kind === "shut") shut = news;
  if (kind === "unseated") {
    view = null;
    open("table");
    toast("This phone no longer has its seat.");
  }
  if (kind === "view") {
    if (gist(news) !== gist(view)) refresh();
    view = news;
    follow(view.table);
    if (view.name) witness(view.table);
  }
  lost = kind === "lost";
  redraw();
});
