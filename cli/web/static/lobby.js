// Choosing a seat. It shows that person's cards, so the choice is confirmed.

import { surprise } from "./aim.js";
import { h, redraw, toast } from "./dom.js";
import { takeSeat } from "./link.js";
import { notice } from "./notice.js";

let [chosen, seating] = ["", false];

const choose = (name) => () => {
  chosen = name;
  surprise(redraw, { whole: true });
};

async function sit() {
  if (seating) return;
  seating = true;
  redraw();
  await takeSeat(chosen).catch((error) => {
    toast(error.message);
    chosen = "";
  });
  seating = false;
}

export const seated = () => (chosen = "");

export function lobby(people, watch) {
  const person = people.find(({ name }) => name === chosen);
  const name = h("bdi", null, chosen);
  const back = (label) => h("button.action.plain", { onclick: choose("") }, label);
  if (person?.taken && !seating) {
    return notice([name, " has a phone already"],
      h("p", null, "If that is you, go back to the browser in which you first joined."),
      h("p", null, "If you cannot, or someone took your name by mistake, ask the host to free your seat."),
      h(".people", null, back("Back")));
  }
  if (person) {
    return notice(["Are you ", name, "?"],
      h("p", null, "This phone will show your cards and play for you. Only the host can undo that."),
      h(".people", null, back("No, go back"),
        h("button.action.main", { "data-line": "sit", onclick: sit }, seating ? "Sitting down…" : "Yes, that is me")));
  }
  return notice("Who are you?",
    h("p", null, people.length ? "Tap your name." : "The host has named nobody yet."),
    h(".people", null, people.map(({ name, taken }) =>
      h(`button.action.${taken ? "plain" : "main"}`, { "data-line": `choose ${name}`, onclick: choose(name) },
        h("bdi", null, name), taken && h("small", null, "seated")))),
    h("button.action.plain", { onclick: watch }, "Just watch"));
}
