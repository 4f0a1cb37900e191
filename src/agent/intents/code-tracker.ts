/** Follows streamed Markdown one character at a time, to know whether the next one is inside code. */
export interface CodeTracker {
  read(character: string): void;
  inCode(): boolean;
}

const FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?=[^`]*$)|~{3,})(.*)$/s;
const INDENTED = /^(?: {4}|\t)/;
/** Enough of a line to see how it starts. */
const LINE_START = 200;

export function createCodeTracker(): CodeTracker {
  let line = '';
  let fence: string | undefined;
  let mayIndent = true;
  let run = 0;
  let openRun = 0;

  function endRun(): void {
    if (run > 0 && (openRun === 0 || run === openRun)) openRun = openRun === 0 ? run : 0;
    run = 0;
  }

  function endLine(): void {
    const [, marker, rest = ''] = FENCE.exec(line) ?? [];
    if (fence === undefined) fence = marker;
    else if (marker?.startsWith(fence) && rest.trim() === '') fence = undefined;
    mayIndent = line.trim() === '' || (mayIndent && INDENTED.test(line));
    line = '';
    openRun = 0;
  }

  return {
    read(character) {
      if (character === '`') run++;
      else endRun();
      if (character === '\n') endLine();
      else if (line.length < LINE_START) line += character;
    },
    inCode() {
      endRun();
      return fence !== undefined || openRun > 0 || (mayIndent && INDENTED.test(line));
    },
  };
}
