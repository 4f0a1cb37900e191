const WORDS =
  'the river rose over a low field and farmers moved their herds to higher ground before dawn while neighbours carried grain from barns near an old bridge that engineers had closed in spring'.split(
    ' ',
  );

/**
 * A sentence of common words, ending in a rare one. The same seed gives the same sentence.
 * @param {number} seed
 */
export function sentence(seed) {
  let state = seed + 1;
  const words = Array.from({ length: 12 }, () => {
    state = (state * 48_271) % 2_147_483_647;
    return WORDS[state % WORDS.length];
  });
  return `${words.join(' ')} at site${seed}.`;
}
