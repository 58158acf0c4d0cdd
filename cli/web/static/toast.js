// A message that shows over the page for a few seconds.

import { inOrder } from "./dom.js";
import { untyped } from "./words.js";

let fading;

export function toast(text, look = "") {
  const box = document.getElementById("toast");
  box.textContent = inOrder(untyped(text));
  box.className = `shown ${look}`.trim();
  clearTimeout(fading);
  fading = setTimeout(() => (box.className = ""), 2500 + 30 * text.length);
}

export const complain = (error) => toast(error.message);
