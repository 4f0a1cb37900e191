export const MAX_JSON_DEPTH = 64;
export const MAX_JSON_VALUES = 100_000;

/** Whether JSON text is small enough in shape to parse: a few megabytes of brackets would become hundreds in memory. */
export function hasModestShape(text: string): boolean {
  const structure = /\\.|["[\]{},]/gs;
  let depth = 0;
  let values = 0;
  let inString = false;
  for (const [mark] of text.matchAll(structure)) {
    if (mark === '"') inString = !inString;
    else if (inString) continue;
    else if (mark === ']' || mark === '}') depth--;
    else if (++values > MAX_JSON_VALUES || (mark !== ',' && ++depth > MAX_JSON_DEPTH)) return false;
  }
  return true;
}
