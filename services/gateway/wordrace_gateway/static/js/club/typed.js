// Reads a club's code or its screen key from what was typed or pasted, or says why it can't.

import { Problem } from "../lib/api.js";
import { bare, codesIn, leading, plain } from "../lib/pasted.js";

const CODE_CHARS = 6;
const KEY_CHARS = 16;
const ID_LENGTHS = [16, 17];
const NEVER_USED = /[01OIL]/;
// The last of a path, since the site itself may be under a path that has one.
const CLUB_LINK = /(?:^[^?#]*)?\/(c)\/+([^/?#]+)/i;
const OTHER_LINK = /(?:^[^?#]*)?\/([mt])\/+([^/?#]+)/i;

/** @param {string} detail */
const refusal = (detail) => new Problem(400, "bad_code", detail);

/** @param {string[]} found @param {string} text @param {"code" | "key"} noun @param {number} length */
function onlyOne(found, text, noun, length) {
  const sound = found.filter((each) => each.length === length && !NEVER_USED.test(each));
  if (sound.length === 1) return sound[0];
  if (sound.length) throw refusal(`There is more than one ${noun} in that. Enter only one.`);
  const [nearest = bare(text)] = found;
  const odd = nearest.length === length && NEVER_USED.exec(nearest);
  if (odd) throw refusal(`A ${noun} never has 0, O, 1, I or L. Look again at the ${odd[0]}.`);
  const count = nearest.length < 2 * length ? `, and that has ${nearest.length}` : "";
  throw refusal(`A ${noun} has ${length} letters and digits${count}.`);
}

/** The page that a code leads to, or a link to a club, a match or a tournament. @param {string} typed */
export function pathIn(typed) {
  const text = plain(typed).replace(/\s+/g, " ");
  const paths = new Set();
  const linkedCodes = new Set();
  for (const part of text.split(/ (?=(?:[^ /.:]*[.:][^ /]*)?\/)/)) {
    const [club, other] = [CLUB_LINK.exec(part), OTHER_LINK.exec(part)];
    const id = other && leading(other[2], ID_LENGTHS);
    const [, page, rest] = (id && ID_LENGTHS.includes(id.length) ? other : club) ?? [];
    if (!page) continue;
    const named = leading(rest, rest === club?.[2] ? [CODE_CHARS, ...ID_LENGTHS] : ID_LENGTHS);
    if (ID_LENGTHS.includes(named.length)) paths.add(`/${page}/${named}`.toLowerCase());
    else linkedCodes.add(named.toUpperCase());
  }
  if (paths.size && paths.size + linkedCodes.size > 1)
    throw refusal("There is more than one link in that. Enter only one.");
  if (paths.size) return String([...paths][0]);
  const found = linkedCodes.size ? [...linkedCodes] : codesIn(text, CODE_CHARS);
  if (!found.length && /([A-Z0-9]{4}-){5}[A-Z0-9]{4}/i.test(text))
    throw refusal("That code is for signing in, which you do from Settings.");
  return `/c/${onlyOne(found, text, "code", CODE_CHARS)}`;
}

/** @param {string} typed */
export function keyIn(typed) {
  const text = plain(typed);
  const linked = /[?&;]key=([^&#]*)/i.exec(text)?.[1];
  const found = linked ? [leading(linked, [KEY_CHARS]).toUpperCase()] : codesIn(text, KEY_CHARS);
  return onlyOne(found, text, "key", KEY_CHARS);
}
