// The page as a whole: choosing a seat, the table and its pages, or the television's view.

import { surprise } from "./aim.js";
import { button } from "./buttons.js";
import { clockPage, followClock, strip } from "./clock.js";
import { closeDialog, dialog } from "./dialog.js";
import { announcement, dock, waiting } from "./dock.js";
import { h, patch, redraw } from "./dom.js";
import { felt, fit, story } from "./felt.js";
import { hostKey, listen, reconnect, television } from "./link.js";
import { lobby, seated } from "./lobby.js";
import { emblem, notice } from "./notice.js";
import { PAGES, followBook, open, page, sheet } from "./pages.js";
import { takePart, verdictOnNight, witness } from "./shuffle.js";
import { follow, myTurn, taps, timeToObject } from "./taps.js";
import { turnTelevision } from "./television.js";
import { toast } from "./toast.js";
import { fitPayments } from "./tonight.js";

const app = document.getElementById("app");
let view = null;
let [link, shut, watching] = ["", "", television];

const welcome = ({ title }) =>
  h(".notice.welcome", emblem(), h("h1", title), h("p", "New to it? Tap Rules, above."));

const watch = (yes) => () => {
  watching = yes;
  open("table");
};

/** Whether someone on another page should look at the table. */
const wanted = (table) => myTurn(table) || timeToObject() > 0;

function header() {
  const { table, name } = view;
  const tab = (to, label) => h("button", {
    "aria-pressed": (PAGES[page.name]?.under ?? page.name) === to,
    class: { calling: to === "table" ? wanted(table) : to === "tonight" && hostKey() && view.asking },
    onclick: () => open(to),
  }, label);
  const tabs = Object.entries(PAGES).filter(([, { label, seated }]) => label && (name || !seated));
  return h("header",
    h(".title", h("b", table?.title ?? "casekeeper"),
      h("small", table?.hand > 0 && h("span", `Hand ${table.hand} ·`), h("bdi", name || "Watching"))),
    television && strip(),
    !television && h("nav",
      table && tab("table", "Table"),
      !name && h("button", { onclick: watch(false) }, "Sit"),
      tabs.map(([to, { label }]) => tab(to, label))));
}

function room() {
  const { table, tables } = view;
  if (!table) return null;
  return [
    tables.length > 1 && h(".choices", tables.map((other) => h("button", {
      "aria-pressed": other.table === table.table,
      onclick: () => reconnect(other.table),
    }, `Table ${other.table} · ${other.title}`))),
    felt(table, taps, table.hand === 0 && welcome(table)),
    television ? [story(table.story), announcement()] : announcement() || story(table.story),
    television ? h(".dock", h(".prompt", h("span", waiting()))) : dock(),
  ];
}

function screen() {
  if (shut) return notice("Scan the code", h("p", shut));
  if (link === "replaced") return notice("Open in another tab", button("Use this one", null, { tone: "main" }));
  if (!view) return notice("Finding the table…");
  if (!view.name && !watching) return lobby(view.people, watch(true));
  const checked = view.name && verdictOnNight();
  const told = checked && (!view.table || checked.grade === "wrong");
  const verdict = told && h(`p.verdict.night.${checked.grade}`, checked.text);
  if (page.name === "clock") return [header(), verdict, clockPage(), dialog()];
  const ticker = !television && ["table", "tonight"].includes(page.name) && strip(() => open("clock"));
  return [header(), verdict, ticker, page.name === "table" ? room() : sheet(), dialog()];
}

addEventListener("redraw", () => {
  patch(app, [screen()].flat(Infinity).filter(Boolean));
  app.classList.toggle("lost", link === "lost" && Boolean(view) && !shut);
  app.classList.toggle("telling", page.name === "replay");
  // Cards that can be tapped stay large enough for that.
  const tappable = page.name === "table" && view?.table?.draft;
  fit(app, ...(television ? [0.4, 1.21] : [tappable ? 0.85 : 0.55, 1]));
  fitPayments();
  app.dataset.position = view?.position ?? "";
});

/** Whose screen this is, and of which hand. When that changes, no tap on its way is meant. */
const stage = ({ name, table } = {}) => [name, table?.table, table?.hand, table?.live].join();

function show(fresh) {
  const before = view;
  const [left, whole] = [before?.table, Boolean(before) && stage(before) !== stage(fresh)];
  const told = fresh.table?.story.filter((line) => !left?.story.includes(line));
  view = fresh;
  followClock(view);
  follow(view.table);
  followBook(view);
  if (view.name) {
    seated();
    witness(view);
  }
  const draw = () => {
    if (television) turnTelevision(before, view);
    // A phone turns between the table and the night, unless another page has been chosen.
    else if (view.table ? page.chosen?.idle : page.name === "table") open("table");
    redraw();
  };
  surprise(draw, { news: told?.[0], whole, left, position: view.position });
}

addEventListener("resize", redraw);
document.documentElement.classList.toggle("tv", television);
redraw();
listen((kind, news) => {
  if (kind === "shuffle") return takePart(news);
  if (kind === "trouble") return toast(news);
  if (kind === "shut") shut = news;
  if (kind === "unseated") {
    view = null;
    closeDialog();
    open("table");
    toast("This phone no longer has its seat.");
  }
  link = kind;
  if (kind === "view") show(news);
  else redraw();
});
