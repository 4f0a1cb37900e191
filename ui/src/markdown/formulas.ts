// Markdown would eat a formula's backslashes and read its `_`, `*` and `|`. So each is swapped for a token before the
// text is parsed, and the parsed tree says which of them stood in code or in an address and are put back.

const BODY = String.raw`(?:(?!\n\s*\n|~~~)[^\x60]){1,3000}?`;
const FORMULA = new RegExp(
  [
    String.raw`(?<!\\)\$\$(?<dollars>${BODY})\$\$`,
    // Without a space or a sign of TeX, these are brackets that were escaped.
    String.raw`(?<!\\)\\\[(?=\s|[^\]\n]{0,200}(?:[=^_]|\\[a-z]))(?<brackets>${BODY})\\\]`,
    String.raw`(?<!\\)\\\((?<parentheses>${BODY})\\\)`,
    // Prices and shell variables fail this: nothing may touch the outside of the signs, and no space their inside.
    String.raw`(?<![\w\\$])\$(?!\s)(?<dollar>[^$\n\x60]{1,300})(?<![\s\\])\$(?![\w$])`,
    '\uE000',
    // Lines that were lifted from a block of code would come back with the indent of the list round it.
    String.raw`(?<fence>\x60{3,}|~{3,})[^\uE000]*?(?:\k<fence>|(?=\uE000)|$)`,
  ].join('|'),
  'g',
);
const TOKEN = /\uE000(\d+)\uE001/;

export interface Formula {
  /** As it was written, with its delimiters. */
  source: string;
  /** Missing where the text only had a token's first character. */
  tex: string | undefined;
  /** It has a line of its own. */
  display: boolean;
}

export function liftFormulas(markdown: string): { text: string; formulas: Formula[] } {
  const formulas: Formula[] = [];
  const text = markdown.replace(FORMULA, (source, dollars?: string, brackets?: string, ...rest) => {
    const [parentheses, dollar, fence]: (string | undefined)[] = rest;
    if (fence) return source;
    const displayed = dollars ?? brackets;
    const tex = displayed ?? parentheses ?? dollar;
    formulas.push({ source, tex: tex?.replace(/\n[ \t]*>/g, '\n'), display: displayed !== undefined });
    return `\uE000${formulas.length - 1}\uE001`;
  });
  return { text, formulas };
}

/** A piece of the lifted text, as its words and its formulas. */
export function splitAtFormulas(text: string, formulas: readonly Formula[]): (string | Formula)[] {
  return text.split(TOKEN).map((piece, index) => (index % 2 ? (formulas[Number(piece)] ?? piece) : piece));
}

export function putBack(text: string, formulas: readonly Formula[]): string {
  const pieces = splitAtFormulas(text, formulas);
  return pieces.map((piece) => (typeof piece === 'string' ? piece : piece.source)).join('');
}
