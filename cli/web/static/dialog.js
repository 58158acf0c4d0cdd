// The one dialog that can cover the page.

import { surprise } from "./aim.js";
import { h, redraw } from "./dom.js";

let contents = null;

/** `draw` gives the dialog's contents whenever the page is drawn, or nothing once it should close. */
export function openDialog(draw) {
  contents = draw;
  surprise(redraw, { whole: true });
}

export const closeDialog = () => openDialog(null);

export const isOpen = (draw) => contents === draw;

export function dialog() {
  const parts = contents?.();
  if (!parts) return (contents = null);
  return h(".cover", { "data-key": "cover" },
    h(".question", { role: "dialog" }, parts, h("button.cancel", { onclick: closeDialog }, "Cancel")));
}
