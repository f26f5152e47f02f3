// Short synthesised sounds, off until the player turns them on.

import { pref } from "./prefs.js";

/** Semitones from the A above middle C. */
const TUNES = {
  drop: [-17],
  word: [3, 7, 10],
  refuse: [-20, -21],
  tick: [0],
  go: [12],
  win: [3, 7, 10, 15, 19],
};
const NOTE_S = 0.07;

/** @type {AudioContext | undefined} */
let audio;

/** @param {keyof typeof TUNES} name @param {number} [raised] semitones */
export function sound(name, raised = 0) {
  if (pref("sound") !== "on" || navigator.userActivation?.hasBeenActive === false) return;
  audio ??= new AudioContext();
  // An iPhone stops it when the screen locks, and holds back one that no tap has started.
  if (audio.state !== "running") audio.resume().catch(() => {});
  for (const [index, note] of TUNES[name].entries()) {
    const at = audio.currentTime + index * NOTE_S;
    const frequency = 440 * 2 ** ((note + raised) / 12);
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.18, at).exponentialRampToValueAtTime(0.001, at + 3 * NOTE_S);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + 3 * NOTE_S);
  }
}
