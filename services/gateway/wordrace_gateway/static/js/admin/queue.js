// What is waiting for a moderator: reports, or scores that were held.

import { fill, h } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { admin } from "./api.js";
import { heldCase, reportCase } from "./case.js";
import { evidenceLine } from "./evidence-line.js";
import { evidenceKey } from "./evidence.js";
import { pagedList } from "./paged.js";

/** @import { Queue } from "./case.js" */

/**
 * @template {{total: number, next_cursor: string | null}} Page
 * @param {string} noun @param {(cursor: string | null) => Promise<Page>} read
 * @param {(queue: Queue, page: Page) => HTMLElement[]} cases
 * @param {string} meId @param {AbortSignal} signal
 */
async function queueOf(noun, read, cases, meId, signal) {
  const title = h("h2");
  let waiting = 0;
  /** @param {number} change */
  const count = (change) => fill(title, plural((waiting += change), noun));
  const queue = { meId, line: evidenceLine(signal), count };
  /** @param {Page} page */
  function items(page) {
    count(page.total - waiting);
    return cases(queue, page);
  }
  const list = await pagedList("stack", read, items, "Nothing is waiting.");
  return [title, ...list, waiting > 0 && evidenceKey()];
}

/** @param {string} meId @param {AbortSignal} signal */
export const reportQueue = (meId, signal) =>
  queueOf(
    "open report",
    admin.reports,
    (queue, { reports }) => reports.map((report) => reportCase(queue, report)),
    meId,
    signal,
  );

/** @param {string} meId @param {AbortSignal} signal */
export const heldQueue = (meId, signal) =>
  queueOf(
    "held score",
    admin.held,
    (queue, { scores }) => scores.map((score) => heldCase(queue, score)),
    meId,
    signal,
  );
