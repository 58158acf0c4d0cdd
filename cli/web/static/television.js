// Which page the television shows: the hand in play, or else the night or a tournament's clock.

import { open } from "./pages.js";

// Milliseconds for which it shows how a hand ended, and who won a tournament.
const [LINGER, OVATION] = [12000, 120000];

let view;
// Until when it shows each of those.
let [lingering, applauding] = [0, 0];

function turn() {
  const now = performance.now();
  if (view.table && (view.table.live || now < lingering)) open("table");
  else open(view.tournament === "running" || now < applauding ? "clock" : "tonight", { idle: true });
}

/** The time at which a pause that begins now will end. The page is chosen again then. */
function hold(milliseconds) {
  setTimeout(turn, milliseconds + 50);
  return performance.now() + milliseconds;
}

export function turnTelevision(before, fresh) {
  view = fresh;
  const [left, { table, tournament }] = [before?.table, view];
  // With real cards a whole hand can be one line, so it is never seen in play.
  const ended = table && left?.table === table.table && !table.live && (left.live || left.hand !== table.hand);
  if (ended) lingering = hold(LINGER);
  if (before?.tournament === "running" && tournament !== "running") applauding = tournament ? hold(OVATION) : 0;
  turn();
}
