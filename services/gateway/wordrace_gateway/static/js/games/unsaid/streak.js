// Which hands the next word could complete. This only advises: the server does the scoring.

/** @param {number[]} values @param {number} count how often each value comes among the last so many */
function shape(values, count) {
  const last = values.slice(-count);
  const counts = [...new Set(last)].map((value) => last.filter((each) => each === value).length);
  return last.length === count ? counts.sort().join("") : "";
}

/** @param {number[]} values @param {number} count */
const rising = (values, count) =>
  values.length >= count &&
  values.slice(-count).every((value, index, last) => value === last[0] + index);

/**
 * @param {string[]} streak
 * @param {number[]} lengths those that a streak word may have
 * @returns {{hand: string, length?: number, initial?: string, ending?: string}[]}
 */
export function handsInReach(streak, lengths) {
  const last = streak.at(-1);
  if (!last) return [];
  const initials = streak.map((word) => word.charCodeAt(0));
  /** @type {ReturnType<typeof handsInReach>} */
  const reach = [];
  for (const length of lengths) {
    const after = [...streak.map((word) => word.length), length];
    const made = {
      hat_trick: shape(after, 3) === "3",
      grand_slam: shape(after, 4) === "4",
      echo: shape(after, 4) === "22",
      stacked: shape(after, 5) === "23",
      staircase: rising(after, 3),
      full_spectrum: shape(after, 4) === "1111",
    };
    for (const [hand, isMade] of Object.entries(made)) if (isMade) reach.push({ hand, length });
  }
  if (rising(initials, 2) && last[0] !== "Z") {
    reach.push({ hand: "alphabet_run", initial: String.fromCharCode(last.charCodeAt(0) + 1) });
  }
  if (shape(initials, 4) === "4") reach.push({ hand: "alliteration", initial: last[0] });
  return [...reach, { hand: "rhyme_time", ending: last.slice(-3) }];
}
