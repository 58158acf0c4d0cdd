// A felt with a few words on it, for when there is no table to show.

import { card } from "./cards.js";
import { h } from "./dom.js";

export const emblem = () => h(".emblem", ["AS", "KH", "QC", "JD"].map((face) => card(face)));

export const notice = (title, ...rest) => h(".felt.notice", emblem(), h("h1", title), rest);
