import { HEADINGS, PREFORMATTED } from '../html/tags.ts';
import type { Block } from './blocks.ts';
import { type Layout, sumByGroup } from './layout.ts';
import { ratio, Series } from './series.ts';

const LIKELY = 0.45;
/** A block above this score may be kept for the company that it is in. */
const POSSIBLE = 0.02;
const MOST = 0.7;

/** Turns scores into decisions, such that lists, code, tables and threads stay whole and keep their headings. */
export function decide({ blocks, containers, size, families }: Layout, scores: Float32Array): boolean[] {
  const isLikely = (at: number): boolean => (scores[at] ?? 0) > LIKELY;
  const isPossible = (at: number): boolean => (scores[at] ?? 0) > POSSIBLE;
  const kept = new Series(blocks.length, (at) => (isLikely(at) ? size.sum(at, at + 1) : 0));
  const familyKept = sumByGroup(families, (at) => kept.sum(at, at + 1));
  const familySizes = sumByGroup(families, (at) => size.sum(at, at + 1));

  const belongs = ({ holder: { tag }, linked, text }: Block, at: number): boolean => {
    const container = containers[at] ?? { start: 0, end: 0 };
    const family = families[at] ?? 0;
    if (isPossible(at) && ratio(familyKept[family] ?? 0, familySizes[family] ?? 0) > MOST) return true;
    if (tag === 'li' && ratio(kept.over(container), size.over(container)) > MOST) return true;
    const isAmidKept = kept.sum(container.start, at) > 0 && kept.sum(at + 1, container.end) > 0;
    if (tag === 'table' || PREFORMATTED.has(tag)) return isAmidKept || (isPossible(at) && kept.sum(at - 2, at) > 0);
    return isAmidKept && isPossible(at) && linked < text.length / 2;
  };

  const decisions = blocks.map((block, at) => isLikely(at) || belongs(block, at));
  for (let at = blocks.length - 2; at >= 0; at--) {
    if (HEADINGS.has(blocks[at]?.holder.tag ?? '') && decisions[at + 1] && isPossible(at)) decisions[at] = true;
  }
  return decisions;
}
