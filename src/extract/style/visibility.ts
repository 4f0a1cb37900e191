import { NOT_DRAWN, NOT_PROSE } from '../html/tags.ts';
import { attribute, type Element, type Page } from '../html/tree.ts';
import { isClippedAway, isCollapsed, isOffScreen, isTransformedAway } from './box.ts';
import { Cascade } from './cascade.ts';
import type { Style } from './declarations.ts';
import { type Ink, inherit, isLegible, PAGE_INK, UNKNOWN_COLORS } from './ink.ts';
import { Reveals } from './reveals.ts';

const NO_STYLE: Style = new Map();

/** Whether the browser's own rules hide the element. */
function isHiddenByDefault(element: Element): boolean {
  const has = (name: string): boolean => attribute(element, name) !== undefined;
  return has('hidden') || (element.tag === 'dialog' && !has('open')) || has('popover');
}

function isDrawn(element: Element, readsNoscript: boolean): boolean {
  if (element.tag === 'noscript') return readsNoscript;
  if (element.tag === 'template') return attribute(element, 'shadowrootmode') !== undefined;
  return !NOT_DRAWN.has(element.tag);
}

/** Whether the element is hidden in a way that a tab or an accordion undoes. */
function isShut(element: Element, style: Style): boolean {
  if (isHiddenByDefault(element)) return true;
  if (style.size === 0) return false;
  return style.get('display') === 'none' || style.get('content-visibility') === 'hidden' || isCollapsed(style);
}

/** For each element, whether it holds text or a button, and whether it holds a picture that text could lie on. */
function survey({ elements }: Page): { hasText: Uint8Array; hasPicture: Uint8Array } {
  const hasText = new Uint8Array(elements.length);
  const hasPicture = new Uint8Array(elements.length);
  for (let index = elements.length - 1; index > 0; index--) {
    const { tag, children, parent } = elements[index] as Element;
    if (tag === 'img' || tag === 'video') hasPicture[index] = 1;
    if (NOT_PROSE.has(tag) || !parent) continue;
    if (
      hasText[index] ||
      tag === 'button' ||
      children.some((child) => child.tag === undefined && /\S/.test(child.text))
    ) {
      hasText[index] = hasText[parent.index] = 1;
    }
    if (hasPicture[index]) hasPicture[parent.index] = 1;
  }
  hasText[0] = 1;
  return { hasText, hasPicture };
}

export interface VisibilityOptions {
  /** The text of the page's linked style sheets, in order. */
  styleSheets?: readonly string[];
  /** Reads the page as a browser without JavaScript shows it. */
  readsNoscript?: boolean;
}

/** Sets `isHidden` on every element and text that a person at a desktop browser would not see. */
export function markHidden(page: Page, { styleSheets, readsNoscript = false }: VisibilityOptions): void {
  const cascade = new Cascade(page, styleSheets);
  const reveals = new Reveals(page);
  const { hasText, hasPicture } = survey(page);
  const inks: (Ink | undefined)[] = new Array(page.elements.length);
  for (const element of page.elements) {
    const { parent, index } = element;
    element.isHidden = parent?.isHidden || !isDrawn(element, readsNoscript);
    const outer = parent ? inks[parent.index] : PAGE_INK;
    if (element.isHidden || !hasText[index] || !outer) continue;

    const style = cascade.styleOf(element, outer.variables) ?? NO_STYLE;
    const isClosed = isShut(element, style);
    let ink = inherit(outer, style, element);
    const isFaded = ink.opacity < outer.opacity && !isLegible({ ...PAGE_INK, opacity: ink.opacity });
    if (isClosed || isFaded || (outer.isVisible && !ink.isVisible)) {
      const opens = reveals.canOpen(element) || cascade.opensWhenChosen(element);
      if (opens || (!isClosed && reveals.fadesIn(element, style))) {
        ink = { ...ink, opacity: outer.opacity, isVisible: outer.isVisible };
      } else element.isHidden = isClosed;
    }
    if (style.size > 0 && (isClippedAway(style) || isOffScreen(style) || isTransformedAway(style))) {
      element.isHidden ||= !reveals.isSlide(element) && !reveals.canOpen(element);
    }
    if (element.isHidden) continue;

    const isIllegible = !isLegible(ink);
    for (const child of element.children)
      if (child.tag === undefined) child.isHidden = isIllegible && /\S/.test(child.text);
    const mayBeRestyled = cascade.isPartial && attribute(element, 'class') !== undefined;
    const mayLieOnPicture =
      hasPicture[index] === 1 && element !== page.body && /relative|absolute/.test(style.get('position') ?? '');
    inks[index] =
      (mayBeRestyled && !style.has('background-color')) || mayLieOnPicture ? { ...ink, ...UNKNOWN_COLORS } : ink;
  }
}
