// A list that grows by a page at each tap.

import { h } from "../lib/dom.js";
import { button } from "../ui/controls.js";

/**
 * @template {{next_cursor: string | null}} Page
 * @param {string} style the list's class
 * @param {(cursor: string | null) => Promise<Page>} read
 * @param {(page: Page) => HTMLElement[]} items
 * @param {string} whenEmpty
 */
export async function pagedList(style, read, items, whenEmpty) {
  const list = h("ul", style);
  /** @type {string | null} */
  let cursor = null;
  const more = button("", "Show more", addPage);
  async function addPage() {
    const page = await read(cursor);
    list.append(...items(page));
    cursor = page.next_cursor;
    more.hidden = !cursor;
  }
  await addPage();
  return list.children.length || cursor ? [list, more] : [h("p", "quiet", whenEmpty)];
}
