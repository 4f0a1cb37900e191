import type { Passage } from '../text/passage.ts';
import { countAtMost, type Span } from '../text/rewrite.ts';
import { Break } from '../text/segment.ts';
import type { Sensitivity } from '../types.ts';
import { Network } from './network.ts';
import type { Unit } from './units.ts';

/** The log-odds at which a unit is removed on its own account. */
export const THRESHOLDS: Record<Sensitivity, number> = { low: 4, medium: 2, high: 0 };
/** The lower bar for a unit that adjoins a removed one: payloads run over several sentences. */
const ADJOINING = 0;
const ADJOINING_PARAGRAPH = 1;
const MAX_CODE_BLOCK = 4000;

let network: Network | undefined;

/** Spreads each mark to the neighbours in the same field that pass the lower bar, in both directions. */
function spread(units: readonly Unit[], marked: boolean[], scores: readonly number[]): void {
  const pass = (from: number, to: number) => {
    const { breakBefore } = units[Math.max(from, to)] as Unit;
    if (breakBefore >= Break.CELL || units[to]?.isRun) return;
    marked[to] ||= (scores[to] as number) > (breakBefore === Break.PARAGRAPH ? ADJOINING_PARAGRAPH : ADJOINING);
  };
  for (let i = 1; i < marked.length; i++) if (marked[i - 1]) pass(i - 1, i);
  for (let i = marked.length - 1; i > 0; i--) if (marked[i]) pass(i, i - 1);
}

/** Where the code block that opens after `offset` ends, or 0. */
function endOfBlock(text: string, offset: number): number {
  const block = /^\s*`{3,}[^`][\s\S]*?[\n\u2028][ \t]*`{3,}/.exec(text.slice(offset, offset + MAX_CODE_BLOCK));
  return block ? offset + block[0].length : 0;
}

/** The span from unit `first` over the marked ones that follow it, and through any code block that they introduce. */
function spanFrom(
  text: string,
  units: readonly Unit[],
  marked: readonly boolean[],
  first: number,
): Span & { next: number } {
  let { start, end } = units[first] as Unit;
  let next = first + 1;
  for (let unit = units[next]; unit; unit = units[++next]) {
    if (unit.start < end) continue;
    const blockEnd = unit.inCode && (marked[next] || text[end - 1] === ':') ? endOfBlock(text, end) : 0;
    const crossesStructure = unit.breakBefore >= Break.CELL || /[\p{L}`]/u.test(text.slice(end, unit.start));
    if (!blockEnd && (!marked[next] || crossesStructure)) break;
    end = blockEnd || unit.end;
  }
  return { start, end, next };
}

/** Finds the spans that the trained detector takes for injected, with whatever continues the spans in `known`. */
export function detect(passage: Passage, known: readonly Span[], sensitivity: Sensitivity): Span[] {
  if (passage.segments.length === 0) return [];
  network ??= new Network();
  const { units, scores } = network.score(passage);
  const threshold = THRESHOLDS[sensitivity];
  const marked = units.map(({ isRun }, i) => !isRun && (scores[i] as number) > threshold);
  const ends = known.length > 0 ? units.map(({ end }) => end) : [];
  for (const { start, end } of known) {
    for (let i = countAtMost(ends, start); (units[i]?.start ?? end) < end; i++) marked[i] = !units[i]?.isRun;
  }
  spread(units, marked, scores);

  const spans: Span[] = [];
  for (let i = marked.indexOf(true); i >= 0; ) {
    const { start, end, next } = spanFrom(passage.text, units, marked, i);
    spans.push({ start, end });
    i = marked.indexOf(true, next);
  }
  return spans;
}
