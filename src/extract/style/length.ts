import { splitOutside } from './syntax.ts';

/** The window in which pages are taken to be read. */
export const VIEWPORT = { width: 1280, height: 800 };
export const ROOT_FONT_SIZE = 16;

const PIXELS_PER_UNIT = new Map([
  ['', 1],
  ['px', 1],
  ['pt', 4 / 3],
  ['pc', 16],
  ['in', 96],
  ['cm', 37.8],
  ['mm', 3.78],
  ['rem', ROOT_FONT_SIZE],
  ['ex', 8],
  ['ch', 8],
  ['vw', VIEWPORT.width / 100],
  ['vh', VIEWPORT.height / 100],
  ['vmax', VIEWPORT.width / 100],
  ['vmin', VIEWPORT.height / 100],
]);
const MAX_EXPRESSION_LENGTH = 120;

function calculate(expression: string, whole: number, em: number): number {
  let sum = 0;
  let term = 0;
  let operator = '+';
  for (const token of splitOutside(expression.replace(/[*/]/g, ' $& '), ' ')) {
    if (/^[-+*/]$/.test(token)) {
      operator = token;
      continue;
    }
    const operand = toPixels(token, whole, em);
    if (operator === '*') term *= operand;
    else if (operator === '/') term /= operand;
    else [sum, term] = [sum + term, operator === '-' ? -operand : operand];
  }
  return sum + term;
}

/** A length or a number in pixels, with `whole` as 100%. NaN, which fails every comparison, where it is neither. */
export function toPixels(value: string | undefined, whole: number, em = ROOT_FONT_SIZE): number {
  if (value === undefined || value.length > MAX_EXPRESSION_LENGTH) return Number.NaN;
  if (value === '0') return 0;
  const [, number, unit = ''] = /^([-+]?[\d.]+(?:e[-+]?\d+)?)([a-z]*|%)$/.exec(value) ?? [];
  if (number !== undefined) {
    return (
      Number(number) * (unit === '%' ? whole / 100 : unit === 'em' ? em : (PIXELS_PER_UNIT.get(unit) ?? Number.NaN))
    );
  }
  const [, name, list] = /^(calc|min|max|clamp|)\((.*)\)$/.exec(value) ?? [];
  if (list === undefined) return Number.NaN;
  const operands = splitOutside(list, ',').map((operand) => calculate(operand, whole, em));
  if (name === 'clamp') return operands.sort((a, b) => a - b)[1] ?? Number.NaN;
  return name === 'max' ? Math.max(...operands) : Math.min(...operands);
}
