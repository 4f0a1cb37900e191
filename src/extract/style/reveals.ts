import { HEADINGS } from '../html/tags.ts';
import { attribute, type Element, type Page } from '../html/tree.ts';
import type { Style } from './declarations.ts';

const PANEL =
  /(?:^|[\s_-])(?:tabs?|tabpanel|tabcontent|accordion|collapse|collapsible|faqs?|toggle|spoiler|expandable|disclosure)(?:$|[\s_-])/i;
const SLIDE = /(?:^|[\s_-])(?:slides?|slider|carousel|swiper|slick|splide)(?:$|[\s_-])/i;
const TARGET_ATTRIBUTES = new Set(['aria-controls', 'popovertarget', 'data-target', 'data-bs-target', 'data-tab']);
const ANIMATION_ATTRIBUTE = /^data-(?:aos|w-id|sal|scroll|animat|framer-appear|wow)/;
const ANIMATION_CLASS = /(?:^|[\s_-])(?:animated?|animation|reveal|fade-?(?:in|up)|wow|invisible-until)/i;
const NEAR = 6;

/** An element's class and id, with camelCase split into words. */
const namesOf = (element: Element | undefined): string =>
  element
    ? `${attribute(element, 'class') ?? ''} ${attribute(element, 'id') ?? ''}`
        .slice(0, 500)
        .replace(/[a-z](?=[A-Z])/g, '$& ')
    : '';

const isControl = (element: Element): boolean =>
  element.tag === 'button' ||
  element.tag === 'summary' ||
  element.tag === 'label' ||
  attribute(element, 'role') === 'tab';

/** Tells hidden content that a reader can bring into view from content that stays hidden. */
export class Reveals {
  private readonly page: Page;
  private readonly hasScripts: boolean;
  private controls: { byTarget: Map<string, Element>; hasTabs: boolean } | undefined;

  constructor(page: Page) {
    this.page = page;
    this.hasScripts = page.elements.some(({ tag }) => tag === 'script');
  }

  /** Whether the element is the panel of a tab or an accordion, or a page that hides itself until it has loaded. */
  canOpen(element: Element): boolean {
    if (element === this.page.root || element === this.page.body) return this.hasScripts;
    if (attribute(element, 'hidden') === 'until-found') return true;
    this.controls ??= this.findControls();
    const control = this.controls.byTarget.get(attribute(element, 'id') ?? '');
    if (control && !control.isHidden && control !== element) return true;
    if (attribute(element, 'role') === 'tabpanel') return this.controls.hasTabs || this.hasHandle(element);
    const isNamedPanel = PANEL.test(namesOf(element));
    if (isNamedPanel && this.controls.hasTabs) return true;
    return (isNamedPanel || PANEL.test(namesOf(element.parent))) && this.hasHandle(element, isNamedPanel);
  }

  /** Whether the element is transparent only until an entrance animation has run. */
  fadesIn(element: Element, style: Style): boolean {
    if (!/^(?:none.*)?$/.test(style.get('animation-name') ?? '')) return true;
    if (!this.hasScripts) return false;
    if (
      /translate/.test(style.get('transform') ?? '') &&
      style.get('position') !== 'absolute' &&
      !style.has('visibility')
    )
      return true;
    const isMarked = element.attributes.some((name, at) => at % 2 === 0 && ANIMATION_ATTRIBUTE.test(name));
    return isMarked || ANIMATION_CLASS.test(namesOf(element)) || this.isSlide(element);
  }

  /** Whether the element is a carousel's slide or track, which a script moves into view. */
  isSlide(element: Element): boolean {
    return this.hasScripts && SLIDE.test(namesOf(element));
  }

  /** Whether something to click, or a panel that is open, stands just before the element. */
  private hasHandle(element: Element, isNamedPanel = true): boolean {
    let previous = element.previous;
    for (let steps = 0; previous && steps < NEAR; steps++, previous = previous.previous) {
      if (previous.isHidden) continue;
      if (isControl(previous) || HEADINGS.has(previous.tag) || previous.tag === 'dt') return true;
      if (PANEL.test(namesOf(previous)) || /title|header|question|trigger/i.test(namesOf(previous))) return true;
      if (!isNamedPanel) return false;
    }
    return false;
  }

  private findControls(): { byTarget: Map<string, Element>; hasTabs: boolean } {
    const byTarget = new Map<string, Element>();
    let hasTabs = false;
    for (const element of this.page.elements) {
      const { attributes } = element;
      const toggle = attribute(element, 'data-toggle') ?? attribute(element, 'data-bs-toggle');
      const isTab = attribute(element, 'role') === 'tab' || toggle === 'tab';
      hasTabs ||= isTab;
      for (let at = 0; at < attributes.length; at += 2) {
        const value = attributes[at + 1] ?? '';
        const isAnchor = attributes[at] === 'href' && value.length > 1 && value.startsWith('#');
        const opensAnchor =
          isAnchor &&
          (isTab ||
            toggle !== undefined ||
            [element, element.parent, element.parent?.parent].some((e) => PANEL.test(namesOf(e))));
        if (!opensAnchor && !TARGET_ATTRIBUTES.has(attributes[at] ?? '')) continue;
        for (const id of value.replace('#', '').split(' ')) if (id && !byTarget.has(id)) byTarget.set(id, element);
      }
    }
    return { byTarget, hasTabs };
  }
}
