// Finds a code in what somebody typed or pasted. players/pasted.py does the same on the server.

export const MAX_PASTED = 2000;

// The Cyrillic and Greek capitals that a reader takes for Latin ones, and types on their keyboard.
const FOREIGN = "АВЕКМНОРСТУХΑΒΕΖΗΙΚΜΝΟΡΤΥΧ";
const LATIN = "ABEKMHOPCTYXABEZHIKMNOPTYX";
const GROUP = /[A-Za-z0-9]+/g;
// A word of this length could be a code by chance.
const LONGEST_WORD = 12;

/** A broken escape is left as it is. @param {string} text */
export const decoded = (text) =>
  text.replace(/(%[\da-f]{2})+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes);
    } catch {
      return escapes;
    }
  });

/** With no percent-encoding, wide forms, smart dashes or invisible marks. @param {string} typed */
export const plain = (typed) =>
  decoded(typed.slice(0, MAX_PASTED))
    .normalize("NFKC")
    .replace(/[\p{Cf}\p{Mn}]/gu, "")
    .replace(/[\p{Pd}\u2212\u30fc]/gu, "-")
    .replace(/[\u0391-\u0445]/g, (char) => {
      const latin = LATIN[FOREIGN.indexOf(char.toUpperCase())] ?? char;
      return FOREIGN.includes(char) ? latin : latin.toLowerCase();
    });

/** Only its letters and digits. @param {string} text */
export const bare = (text) => (text.match(GROUP) ?? []).join("");

/** The first groups that come to one of these lengths, or else all. @param {string} text @param {number[]} lengths */
export function leading(text, lengths) {
  let found = "";
  for (const group of text.match(GROUP) ?? []) if (lengths.includes((found += group).length)) break;
  return found;
}

/**
 * What is most like a code of this length in `plain` text, in capitals. Several may tie.
 * @param {string} text @param {number} length
 */
export function codesIn(text, length) {
  if (bare(text).length === length) return [bare(text).toUpperCase()];
  const groups = [...text.matchAll(GROUP)];
  const found = groups.flatMap(({ 0: { length: size }, index }, at) => {
    const run = groups.slice(at, at + Math.floor(length / size));
    if (run.length * size !== length || run.some(([each]) => each.length !== size)) return [];
    const written = text.slice(index, run[run.length - 1].index + size);
    if (/[^A-Za-z0-9\s-]/.test(written)) return [];
    const code = bare(written);
    const capitals = code === code.toUpperCase();
    const introduced = /(code|key)( is)?\W*$/i.test(text.slice(0, index).slice(-20));
    const marked = capitals || /\d/.test(code) || introduced;
    const rank = 4 * +capitals + 2 * +marked + +!/\s/.test(written);
    return marked || length > LONGEST_WORD ? [{ code: code.toUpperCase(), rank }] : [];
  });
  const best = Math.max(...found.map(({ rank }) => rank));
  return [...new Set(found.filter(({ rank }) => rank === best).map(({ code }) => code))];
}
