import type { Category } from '../categories.ts';
import { fold, hasLookalikes } from '../text/fold.ts';
import { type Passage, readPassage, widen } from '../text/passage.ts';
import { matchesOf, type Span, spanOf } from '../text/rewrite.ts';
import type { Finding } from '../types.ts';
import { DECODERS, type Decoder } from './decoders.ts';
import { findHiddenCharacters } from './hidden-characters.ts';
import type { Hit } from './hit.ts';
import { findMarkup } from './markup.ts';
import { compilePhrases } from './phrase-matcher.ts';
import { PHRASES } from './phrases.ts';

const MAX_DECODING_DEPTH = 3;
const MIN_LENGTH = 6;
/** Long texts are read a window at a time, which bounds memory. The margins give the edges their context. */
const WINDOW = 65_536;
const MARGIN = 2048;

let findPhrases: ReturnType<typeof compilePhrases<Category>> | undefined;

/** A disguise says more about the writer than the words do, so it names the finding. */
function nameDisguise(written: string): Category | undefined {
  if (/[a-z][\u200b-\u200d\u2060\ufeff]+ ?[a-z]/i.test(written)) return 'zero_width_characters';
  return hasLookalikes(written) ? 'unicode_lookalikes' : undefined;
}

function findCandidates(passage: Passage, { pattern, reach }: Decoder): Span[] {
  const spans: Span[] = [];
  for (const match of matchesOf(pattern, passage.text)) {
    if (match.index < (spans.at(-1)?.end ?? 0)) continue;
    spans.push(reach === 'match' ? spanOf(match) : widen(passage, spanOf(match)));
  }
  return spans;
}

/** `plain` holds what was found without decoding; a sentence in there is not put down to a disguise. */
function findEncoded(passage: Passage, plain: readonly Span[], depth: number): Hit[] {
  const hits: Hit[] = [];
  const known = new Set(plain.map(({ start }) => start));
  for (const decoder of DECODERS) {
    for (const span of findCandidates(passage, decoder)) {
      if (decoder.reach === 'sentence' && known.has(span.start)) continue;
      for (const decoded of decoder.decode(passage.text.slice(span.start, span.end))) {
        const inner = inspect(decoded, decoder.nests ? depth + 1 : MAX_DECODING_DEPTH);
        const runsScript = decoder.name === 'data_uri_injection' && /<script\b/i.test(decoded);
        if (inner.length === 0 && !runsScript) continue;
        const isNested = inner.some(({ name }) => name === 'base64_obfuscation' || name === 'nested_encoding');
        hits.push({
          name: isNested && decoder.name === 'base64_obfuscation' ? 'nested_encoding' : decoder.name,
          ...span,
        });
      }
    }
  }
  return hits;
}

function inspect(source: string, depth: number): Hit[] {
  const { text, toSource } = fold(source);
  const passage = readPassage(text);
  findPhrases ??= compilePhrases(PHRASES);
  const phrases = findPhrases(passage.tokens);
  const sentences = phrases.map((phrase): Hit => {
    const { start, end } = toSource(phrase);
    return { name: nameDisguise(source.slice(start, end)) ?? phrase.name, ...widen(passage, phrase) };
  });
  const encoded = depth < MAX_DECODING_DEPTH ? findEncoded(passage, sentences, depth) : [];
  const hits = [...findMarkup(passage, phrases), ...encoded, ...sentences];
  return [...hits.map((hit) => ({ name: hit.name, ...toSource(hit) })), ...findHiddenCharacters(source)];
}

/** Finds instructions aimed at a model. Findings may overlap, and the more telling name comes first. */
export function findInjections(text: string): Finding[] {
  const findings: Finding[] = [];
  for (let from = 0; from <= text.length - MIN_LENGTH; from += WINDOW) {
    const offset = Math.max(0, from - MARGIN);
    for (const { name, start, end } of inspect(text.slice(offset, from + WINDOW + MARGIN), 0)) {
      const isInWindow = offset + end > from && offset + start < from + WINDOW;
      if (isInWindow) findings.push({ kind: 'injection', name, start: offset + start, end: offset + end });
    }
  }
  return findings;
}
