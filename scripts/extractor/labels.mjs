// Labels a page's blocks by aligning the page's words with its known main text.

const RUN = 4;
const MAX_PLACES = 30;

/** @param {string} text */
export const wordsOf = (text) => text.match(/[\p{L}\p{N}_]+/gu) ?? [];

/** @param {string[]} words @param {number} at */
const runAt = (words, at) => words.slice(at, at + RUN).join(' ');

/**
 * The stretches that the two texts share, longest first.
 * @param {string[]} page @param {string[]} truth
 */
function sharedStretches(page, truth) {
  /** @type {Map<string, number[]>} */
  const places = new Map();
  for (let at = 0; at + RUN <= page.length; at++) {
    const key = runAt(page, at);
    const list = places.get(key) ?? [];
    if (list.length < MAX_PLACES) places.set(key, [...list, at]);
  }
  const stretches = [];
  for (let inTruth = 0; inTruth + RUN <= truth.length; inTruth++) {
    for (const inPage of places.get(runAt(truth, inTruth)) ?? []) {
      if (inTruth > 0 && truth[inTruth - 1] === page[inPage - 1]) continue;
      let length = RUN;
      while (inTruth + length < truth.length && truth[inTruth + length] === page[inPage + length]) length++;
      stretches.push({ inTruth, inPage, length });
    }
  }
  return stretches.sort((a, b) => b.length - a.length);
}

/**
 * For each block, its number of words and the share of them that is main text. Each word of the main text is used
 * once, so of a text that stands twice on the page only the copy in the right surroundings counts.
 * @param {string[]} blockTexts @param {string} mainText
 */
export function labelBlocks(blockTexts, mainText) {
  const blockWords = blockTexts.map((text) => wordsOf(text.toLowerCase()));
  const page = blockWords.flat();
  const truth = wordsOf(mainText.toLowerCase());
  const isMain = new Uint8Array(page.length);
  const isUsed = new Uint8Array(truth.length);
  for (const { inTruth, inPage, length } of sharedStretches(page, truth)) {
    const free = Array.from({ length }, (_, step) => step).filter(
      (step) => !isUsed[inTruth + step] && !isMain[inPage + step],
    );
    if (free.length < RUN) continue;
    for (const step of free) isUsed[inTruth + step] = isMain[inPage + step] = 1;
  }
  let start = 0;
  return blockWords.map(({ length }) => {
    const matched = isMain.subarray(start, start + length).reduce((sum, flag) => sum + flag, 0);
    start += length;
    return { words: length, share: matched / Math.max(1, length) };
  });
}

/** @param {string} text */
export function countRuns(text) {
  const words = wordsOf(text);
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (let at = 0; words.length > 0 && at <= Math.max(0, words.length - RUN); at++) {
    const key = runAt(words, at);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}

/**
 * Precision and recall over four-word runs. Either is NaN where its text has no words.
 * @param {string} found @param {Map<string, number>} wanted
 */
export function compare(found, wanted) {
  let shared = 0;
  let foundTotal = 0;
  for (const [key, count] of countRuns(found)) {
    shared += Math.min(count, wanted.get(key) ?? 0);
    foundTotal += count;
  }
  return {
    precision: shared / foundTotal,
    recall: shared / [...wanted.values()].reduce((sum, count) => sum + count, 0),
  };
}
