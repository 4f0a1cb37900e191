import { type Element, visibleText } from '../html/tree.ts';

const MAX_ELEMENTS = 200;

/** The visible text of an element that is small enough to be one value; empty for a larger one. */
export function shortText(root: Element): string {
  const queue = [root];
  for (const { children } of queue) {
    if (queue.length + children.length > MAX_ELEMENTS) return '';
    for (const child of children) if (child.tag !== undefined) queue.push(child);
  }
  return visibleText(root);
}
