// Talking to the server, and finding it again after sleep or a lost network.

import { toHex } from "./sha256.js";
import { keep, recall } from "./storage.js";

export const television = location.pathname === "/tv";
const SILENCE = 11000;
const code = new URLSearchParams(location.search).get("join") ?? recall("code") ?? "";
keep("code", code);

// The host's secret leaves the address at once, so that passing the link on does not pass it on.
function takeHostKey() {
  const key = /^#host=(\w+)$/.exec(location.hash)?.[1];
  if (key) {
    keep("host", key);
    history.replaceState(history.state, "", location.pathname + location.search);
  }
  return key;
}
takeHostKey();
addEventListener("hashchange", () => takeHostKey() && location.reload());
export const hostKey = () => (television ? null : recall("host"));

const token = () => (television ? null : recall("token"));
const headers = (seat) => ({
  ...(seat ? { "X-Seat": seat } : { "X-Join": encodeURIComponent(code) }),
  ...(hostKey() && { "X-Host": hostKey() }),
});
const pause = (ms) => new Promise((done) => setTimeout(done, ms));

export const randomHex = (bytes) => toHex([...crypto.getRandomValues(new Uint8Array(bytes))]);

class Refused extends Error {}

/** A request that goes unanswered is sent again: the server counts a move once, by its id. */
export async function ask(path, body, tries = 4, seat = token()) {
  const sending = body && { method: "POST", body: JSON.stringify(body) };
  for (; tries > 0; tries--) {
    const stop = new AbortController();
    const timer = setTimeout(() => stop.abort(), SILENCE);
    try {
      const options = { headers: headers(seat), signal: stop.signal, ...sending };
      const response = await fetch(`/api/${path}`, options);
      const answer = await response.json();
      if (response.ok) return answer;
      throw Object.assign(new Refused(answer.error), { status: response.status });
    } catch (error) {
      if (error instanceof Refused) throw error;
      if (tries > 1) await pause(700);
    } finally {
      clearTimeout(timer);
    }
  }
  throw new Error("The table did not answer. When it is back, look whether that counted.");
}

/** A function that runs `job`, but never twice at once. Calls that come meanwhile run it once more. */
export function oneAtATime(job) {
  let [running, again] = [false, false];
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await job();
      }
    } finally {
      running = false;
    }
  };
}

let line = new AbortController();
let watched = 0;

export function reconnect(table = watched) {
  watched = table;
  line.abort();
}

/** The token is kept before it is sent, so the seat is not lost with a lost answer. */
export async function takeSeat(name) {
  const mine = randomHex(32);
  keep("token", mine);
  try {
    await ask("seat", { name, token: mine }, 4, null);
    keep("token", mine);
  } catch (error) {
    if (error instanceof Refused) keep("token", null);
    throw error;
  } finally {
    reconnect();
  }
}

const next = (...kinds) => new Promise((done) => kinds.forEach((kind) => addEventListener(kind, done, { once: true })));

/** Hear the server for ever. EventSource cannot send a header, so the stream is read here.
 * A browser has only six lines to one server, so a hidden tab gives its own up. */
export async function listen(hear) {
  let replaced = false;
  const note = (kind, news) => {
    replaced = kind === "replaced";
    // A fault in the page is not a broken line, and calling again would only hide it.
    try {
      hear(kind, news);
    } catch (error) {
      reportError(error);
    }
  };
  addEventListener("online", () => reconnect());
  document.addEventListener("visibilitychange", () => reconnect());
  for (;;) {
    if (replaced) await next("click", "visibilitychange");
    replaced = false;
    while (document.hidden) await next("visibilitychange");
    line = new AbortController();
    try {
      const seated = token();
      const options = { headers: headers(seated), signal: line.signal };
      let silence = setTimeout(() => reconnect(), SILENCE);
      const response = await fetch(`/api/events?table=${watched}`, options)
        .finally(() => clearTimeout(silence));
      if (response.status === 401) {
        hear(seated ? "unseated" : "shut", (await response.json()).error);
        if (!seated) return;
        keep("token", null);
        continue;
      }
      if (response.ok) await read(response.body.getReader(), note);
    } catch {
      // Whatever broke the line, the cure is to call again.
    }
    if (replaced) continue;
    hear("lost");
    if (!line.signal.aborted) await pause(600);
  }
}

async function read(reader, hear) {
  const decoder = new TextDecoder();
  for (let text = ""; ; ) {
    const silence = setTimeout(() => reconnect(), SILENCE);
    const { value, done } = await reader.read().finally(() => clearTimeout(silence));
    if (done) return;
    const events = (text + decoder.decode(value, { stream: true })).split("\n\n");
    text = events.pop();
    for (const event of events) {
      const found = /^event: (\w+)\ndata: (.*)$/s.exec(event);
      if (found) hear(found[1], JSON.parse(found[2]));
    }
  }
}
