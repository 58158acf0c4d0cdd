// The sound of a new level. A browser stays silent until someone has tapped the page.

import { redraw } from "./dom.js";
import { television } from "./link.js";
import { keep, recall } from "./storage.js";

// Hertz: a rising chord, rung three times.
const [NOTES, RINGS] = [[659, 831, 988, 1319], 3];
const KEY = television ? "tv-sound" : "sound";

let speaker = null;

const wanted = () => recall(KEY) ?? television;
export const sounding = () => wanted() && speaker?.state === "running";

/** A phone that has slept needs this again. */
function wake() {
  if (!wanted() || !window.AudioContext) return;
  speaker ??= Object.assign(new AudioContext(), { onstatechange: redraw });
  speaker.resume();
}
addEventListener("click", wake);
addEventListener("keydown", wake);

export function switchSound() {
  keep(KEY, !sounding());
  wake();
  if (wanted() && speaker) ring(1);
  redraw();
}

function ring(times) {
  for (let time = 0; time < times; time++) {
    NOTES.forEach((frequency, place) => {
      const at = speaker.currentTime + time * 1.3 + place * 0.16;
      const [tone, volume] = [new OscillatorNode(speaker, { type: "triangle", frequency }), new GainNode(speaker, { gain: 0 })];
      volume.gain.setValueAtTime(0, at).linearRampToValueAtTime(0.35, at + 0.01).exponentialRampToValueAtTime(0.001, at + 1.4);
      tone.connect(volume).connect(speaker.destination);
      tone.start(at);
      tone.stop(at + 1.4);
    });
  }
}

export const chime = () => sounding() && ring(RINGS);
