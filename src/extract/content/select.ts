import { attribute, type Element, isReadable, type Page, type Text, walk } from '../html/tree.ts';

const isChrome = (element: Element): boolean =>
  /^(?:nav|footer|aside)$/.test(element.tag) ||
  (element.tag === 'header' && element.parent?.tag === 'body' && !element.children.some(({ tag }) => tag === 'h1')) ||
  /^(?:navigation|banner|contentinfo|complementary)$/.test(attribute(element, 'role') ?? '');

/** Sets `isBoilerplate` on the text of menus, sidebars and footers. */
export function markBoilerplate(page: Page): void {
  let chrome: Element | undefined;
  let hasContent = false;
  const boilerplate: Text[] = [];
  walk(page.body, {
    enter(element) {
      if (!chrome && isChrome(element)) chrome = element;
      return isReadable(element);
    },
    leave(element) {
      if (chrome === element) chrome = undefined;
    },
    text(node) {
      if (chrome) boilerplate.push(node);
      else hasContent ||= !node.isHidden && /\S/.test(node.text);
    },
  });
  for (const node of boilerplate) node.isBoilerplate = hasContent;
}
