import { attribute, type Element, type Page } from '../html/tree.ts';
import { type Declaration, parseDeclarations } from './declarations.ts';
import type { Matcher } from './matcher.ts';
import { parseSelector, type Selector } from './selector.ts';
import type { Sheets } from './sheet.ts';
import { splitOutside } from './syntax.ts';

export interface Rule {
  selector: Selector;
  declarations: Declaration[];
  /** The strength of its layer; rules outside all layers are the strongest. */
  layer: number;
  order: number;
  /** Whether it depends on a ticked box or a followed anchor. */
  isChosen: boolean;
}

/** The classes and ids that a selector certainly needs: those before any bracket or escape. */
const NEEDED_NAME = /[.#][\w-]+(?![\w\-\\\u0080-\uffff])|[([\\]/g;

/** The rules that can apply to a page, filed under what the element must have, so that few are tried on each. */
export class RuleIndex {
  readonly isEmpty: boolean;
  private readonly matcher: Matcher;
  private readonly byClass = new Map<string, Rule[]>();
  private readonly byId = new Map<string, Rule[]>();
  private readonly byTag = new Map<string, Rule[]>();
  private readonly byAttribute = new Map<string, Rule[]>();
  private readonly forAll: Rule[] = [];

  constructor(page: Page, sheets: Sheets, matcher: Matcher) {
    this.matcher = matcher;
    const classes = new Set<string>();
    for (const list of new Set(matcher.classes)) for (const name of list) classes.add(name);
    const ids = new Set(page.elements.map((element) => attribute(element, 'id')));
    const canApply = (selector: string): boolean => {
      NEEDED_NAME.lastIndex = 0;
      for (
        let name = NEEDED_NAME.exec(selector)?.[0];
        name && name.length > 1;
        name = NEEDED_NAME.exec(selector)?.[0]
      ) {
        if (!(name[0] === '.' ? classes : ids).has(name.slice(1))) return false;
      }
      return true;
    };
    const strengths = new Map([...sheets.layers, ''].map((name, at) => [name, at]));
    let order = 0;
    for (const { selectors, body, layer } of sheets.rules) {
      const sources = (selectors.includes(',') ? splitOutside(selectors, ',') : [selectors]).filter(canApply);
      const declarations = sources.length > 0 && selectors ? parseDeclarations(body) : [];
      if (declarations.length === 0) continue;
      for (const source of sources) {
        const selector = parseSelector(source);
        const isChosen = /:(?:checked|target)/.test(source);
        if (selector) this.add({ selector, declarations, layer: strengths.get(layer) ?? 0, order: order++, isChosen });
      }
    }
    this.isEmpty = order === 0;
  }

  /** The rules that match an element, weakest first. */
  matching(element: Element): Rule[] {
    const rules: Rule[] = [];
    if (this.isEmpty) return rules;
    const { attributes } = element;
    for (const name of this.matcher.classes[element.index] ?? []) this.collect(this.byClass.get(name), element, rules);
    for (let at = 0; at < attributes.length; at += 2) {
      if (attributes[at] === 'id') this.collect(this.byId.get(attributes[at + 1] ?? ''), element, rules);
      this.collect(this.byAttribute.get(attributes[at] ?? ''), element, rules);
    }
    this.collect(this.byTag.get(element.tag), element, rules);
    this.collect(this.forAll, element, rules);
    return rules.sort(
      (a, b) => a.layer - b.layer || a.selector.specificity - b.selector.specificity || a.order - b.order,
    );
  }

  private collect(candidates: Rule[] | undefined, element: Element, rules: Rule[]): void {
    if (!candidates || !this.matcher.spend(0)) return;
    for (const rule of candidates) {
      if (this.matcher.matches(rule.selector, element) && this.matcher.spend(4 * rule.declarations.length))
        rules.push(rule);
    }
  }

  private add(rule: Rule): void {
    const shelves = [
      ['id', this.byId],
      ['class', this.byClass],
      ['attribute', this.byAttribute],
      ['tag', this.byTag],
    ] as const;
    for (const [kind, shelf] of shelves) {
      const test = rule.selector.tests.find((each) => each.kind === kind);
      if (!test || !('name' in test)) continue;
      const rules = shelf.get(test.name);
      if (rules) rules.push(rule);
      else shelf.set(test.name, [rule]);
      return;
    }
    this.forAll.push(rule);
  }
}
