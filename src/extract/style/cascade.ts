import { attribute, type Element, type Page } from '../html/tree.ts';
import { parseDeclarations, type Style } from './declarations.ts';
import { resolveVariables, type Variables } from './variables.ts';

/** Works out the style of elements from their `style` attributes. */
export class Cascade {
  readonly isPartial: boolean;

  constructor(page: Page, _styleSheets?: readonly string[]) {
    this.isPartial = page.elements.some(
      (element) => element.tag === 'style' || attribute(element, 'rel') === 'stylesheet',
    );
  }

  styleOf(element: Element, variables: Variables | undefined): Style | undefined {
    const inline = attribute(element, 'style');
    if (inline === undefined) return undefined;
    const declarations = parseDeclarations(inline).sort((a, b) => Number(a.isImportant) - Number(b.isImportant));
    const style = new Map(declarations.map(({ property, value }) => [property, value]));
    resolveVariables(style, variables);
    return style;
  }

  opensWhenChosen(element: Element): boolean {
    return attribute(element, 'hidden') === 'until-found';
  }
}
