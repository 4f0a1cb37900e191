const FENCE = /^ {0,3}(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?!.*`)|~{3,})(.*)$/;
const CONTINUES_BLOCK = /^(\s|[-*+](\s|$)|\d+([.)](\s|$)|$))/;
const DEFINITION = /^ {0,3}\[[^\]\n]{1,200}\]:/m;

/**
 * Cuts Markdown where its parts render the same alone as together, so that a growing reply
 * parses only its last part again. Joined, the parts are the text.
 */
export function splitBlocks(text: string): string[] {
  if (DEFINITION.test(text)) return [text];
  const blocks: string[] = [];
  let start = 0;
  let offset = 0;
  let fence: string | undefined;
  let afterBlank = false;
  for (const line of text.split('\n')) {
    const blank = line.trim() === '';
    if (!fence && afterBlank && !blank && !CONTINUES_BLOCK.test(line)) {
      blocks.push(text.slice(start, offset));
      start = offset;
    }
    const [, marker, rest] = FENCE.exec(line.trimEnd()) ?? [];
    if (!fence) fence = marker;
    else if (marker?.startsWith(fence) && !rest) fence = undefined;
    afterBlank = blank;
    offset += line.length + 1;
  }
  return [...blocks, text.slice(start)];
}
