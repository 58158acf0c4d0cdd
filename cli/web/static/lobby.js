// Choosing a seat. It shows that person's cards, so the choice is confirmed.

import { surprise } from "./aim.js";
import { button } from "./buttons.js";
import { h, redraw } from "./dom.js";
import { takeSeat } from "./link.js";
import { notice } from "./notice.js";
import { complain } from "./toast.js";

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
    complain(error);
    chosen = "";
  });
  seating = false;
}

export const seated = () => (chosen = "");

export function lobby(people, watch) {
  const person = people.find(({ name }) => name === chosen);
  const name = h("bdi", chosen);
  const back = (label) => button(label, choose(""));
  if (person?.taken && !seating) {
    return notice([name, " has a phone already"],
      h("p", "If that is you, go back to the browser in which you first joined."),
      h("p", "If you cannot, or someone took your name by mistake, ask the host to free your seat."),
      h(".people", back("Back")));
  }
  if (person) {
    return notice(["Are you ", name, "?"],
      h("p", "This phone will show your cards and play for you. Only the host can undo that."),
      h(".people", back("No, go back"),
        button(seating ? "Sitting down…" : "Yes, that is me", sit, { tone: "main", line: "sit" })));
  }
  return notice("Who are you?",
    h("p", people.length ? "Tap your name." : "The host has named nobody yet."),
    h(".people", people.map(({ name, taken }) =>
      button(h("bdi", name), choose(name), { tone: !taken && "main", line: `choose ${name}`, note: taken && "seated" }))),
    button("Just watch", watch));
}
