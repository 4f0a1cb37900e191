import { HEADINGS, PREFORMATTED } from '../html/tags.ts';
import type { Block } from './blocks.ts';
import { type Layout, sumByGroup } from './layout.ts';
import { ratio, Series } from './series.ts';

const LIKELY = 0.55;
/** Where less of a page than this is likely, the scorer is unsure of it, and all that is possible is kept. */
const LITTLE = 0.1;
/** A block above this score may be kept for the company that it is in. */
const POSSIBLE = 0.1;
const MOST = 0.7;
/** On a product's page, the price is the first one within this many blocks of the heading. */
const PRICE_DISTANCE = 12;

/** The block with the price of the product that the page is about; -1 where there is none. */
function findPrice({ blocks, wordings, declared }: Layout): number {
  const heading = blocks.findIndex(({ holder }) => holder.tag === 'h1');
  if (heading < 0 || !/product/i.test(declared.types)) return -1;
  return wordings.findIndex(({ hasPrice }, at) => hasPrice && at > heading && at <= heading + PRICE_DISTANCE);
}

/** Turns scores into decisions, such that lists, code, tables and threads stay whole and keep their headings. */
export function decide(layout: Layout, scores: Float32Array): boolean[] {
  const { blocks, containers, size, families } = layout;
  const likelySize = scores.reduce((sum, score, at) => (score > LIKELY ? sum + size.sum(at, at + 1) : sum), 0);
  const bar = likelySize < LITTLE * size.total ? POSSIBLE : LIKELY;
  const price = findPrice(layout);
  const isLikely = (at: number): boolean => (scores[at] ?? 0) > bar || at === price;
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
