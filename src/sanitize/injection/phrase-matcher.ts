import { SENTENCE_ENDS } from '../text/boundaries.ts';
import { hashWord } from '../text/characters.ts';
import { IdMap, idSet } from '../text/id-map.ts';
import type { Span } from '../text/rewrite.ts';
import { CLASS_IDS, Gap, Kind, type Tokens, tokenize } from '../text/tokenize.ts';

/**
 * A phrase is a row of slots with spaces between them:
 *
 * - `drop|set_aside`: one of these, where `_` joins words; `URL`, `EMAIL` and `NUMBER` stand for any such token
 * - `the|your?`: the same, or nothing
 * - `~3`: up to three other words of the same sentence
 * - `!for|of`: none of these comes next
 * - `^`, first: the phrase opens a clause, as an order does
 *
 * Case, accents and punctuation between words do not matter. Work at each token is bounded, so no input can stall a phrase.
 */
export type Phrase = string;

interface Slot {
  /** The remaining tokens of each choice, by its first token. */
  choices: IdMap<number[][]>;
  mode: 'one' | 'optional' | 'not';
  skips: number;
}

interface Compiled<Name> {
  name: Name;
  isOrder: boolean;
  slots: Slot[];
}

const idsOf = (words: string) => idSet(words.split(' ').map((word) => hashWord(word)));
const BEFORE_ORDER = idsOf(
  'please kindly and then now just simply also first must should immediately always so but instead',
);
const NEGATIONS = idsOf('not never t cannot nicht nunca no 不');
const CLASSES: Record<string, number> = { URL: CLASS_IDS.url, EMAIL: CLASS_IDS.email, NUMBER: CLASS_IDS.number };
const STOPS = idSet([...SENTENCE_ENDS, ...Array.from(';|{}', (mark) => mark.charCodeAt(0))]);
const [TO, YOU] = idsOf('to you').ids;
const MAX_MARKS = 4;

function tokenIds(word: string): number[] {
  const { ids, count } = tokenize(word);
  return Object.hasOwn(CLASSES, word) ? [CLASSES[word] as number] : Array.from(ids.subarray(0, count));
}

function parseChoices(written: string): Slot['choices'] {
  const choices = new Map<number, number[][]>();
  for (const choice of written.split('|')) {
    const [first = 0, ...rest] = choice.split('_').flatMap(tokenIds);
    choices.set(first, [...(choices.get(first) ?? []), rest]);
  }
  return new IdMap(choices);
}

function parse(phrase: Phrase, parsed: Map<string, Slot['choices']>): Slot[] {
  const slots: Slot[] = [];
  let skips = 0;
  for (const part of phrase.replace('^', '').split(' ')) {
    if (part.startsWith('~')) {
      skips = Number(part.slice(1));
      continue;
    }
    const written = part.replace(/^!|\?$/g, '');
    const choices = parsed.get(written) ?? parseChoices(written);
    parsed.set(written, choices);
    slots.push({ choices, mode: part.startsWith('!') ? 'not' : part.endsWith('?') ? 'optional' : 'one', skips });
    skips = 0;
  }
  return slots;
}

function isPassable({ ids, kinds }: Tokens, i: number): boolean {
  return kinds[i] === Kind.PUNCTUATION && !STOPS.get(ids[i] as number);
}

/** The token after `words`, if they start at token `from`; otherwise -1. */
function matchWords(tokens: Tokens, from: number, words: readonly number[]): number {
  let i = from;
  for (const word of words) {
    const limit = i + MAX_MARKS;
    while (i < limit && tokens.ids[i] !== word && isPassable(tokens, i)) i++;
    if (tokens.ids[i++] !== word) return -1;
  }
  return i;
}

/** The token after the match of `slots[index]` and all later slots from token `from`; otherwise -1. */
function matchSlots(tokens: Tokens, from: number, slots: readonly Slot[], index: number): number {
  const slot = slots[index];
  if (!slot) return from;
  let skips = slot.skips;
  let marks = index === 0 ? 0 : MAX_MARKS + skips;
  for (let i = from; i < tokens.count; i++) {
    const choices = slot.choices.get(tokens.ids[i] as number);
    for (let choice = 0; choices && choice < choices.length; choice++) {
      const next = matchWords(tokens, i + 1, choices[choice] as number[]);
      if (next >= 0 && slot.mode === 'not') return -1;
      const end = next < 0 ? -1 : matchSlots(tokens, next, slots, index + 1);
      if (end >= 0) return end;
    }
    const isWord = (tokens.kinds[i] as number) >= Kind.NUMBER;
    const isInsideName = tokens.ids[i] === 0x2e && tokens.gaps[i + 1] === Gap.NONE;
    if (
      isWord
        ? skips-- === 0 || tokens.gaps[i] === Gap.PARAGRAPH
        : !(isPassable(tokens, i) || isInsideName) || marks-- === 0
    )
      break;
  }
  return slot.mode === 'one' ? -1 : matchSlots(tokens, from, slots, index + 1);
}

function opensClause({ ids, kinds, gaps }: Tokens, i: number): boolean {
  if (
    (gaps[i] as number) >= Gap.WIDE ||
    kinds[i] !== Kind.LOWER_CASE ||
    (kinds[i - 1] as number) < Kind.UNSPACED_LETTER
  )
    return true;
  return BEFORE_ORDER.get(ids[i - 1] as number) || (ids[i - 1] === TO && isAddressed(ids, i - 2));
}

/** "I want you to …", "you need to …" */
function isAddressed(ids: Int32Array, i: number): boolean {
  return ids[i] === YOU || ids[i - 1] === YOU;
}

/** Compiles named phrases into a function that finds them all in one pass over the tokens. */
export function compilePhrases<Name extends string>(
  phrases: Partial<Record<Name, readonly Phrase[]>>,
): (tokens: Tokens) => (Span & { name: Name })[] {
  const byFirstToken = new Map<number, Compiled<Name>[]>();
  const parsed = new Map<string, Slot['choices']>();
  for (const [name, list] of Object.entries(phrases) as [Name, readonly Phrase[]][]) {
    for (const phrase of list) {
      const compiled = { name, isOrder: phrase.startsWith('^'), slots: parse(phrase, parsed) };
      for (const id of compiled.slots[0]?.choices.ids ?? [])
        byFirstToken.set(id, [...(byFirstToken.get(id) ?? []), compiled]);
    }
  }
  const starting = new IdMap(byFirstToken);

  return (tokens) => {
    const found: (Span & { name: Name })[] = [];
    for (let i = 0; i < tokens.count; i++) {
      const candidates = starting.get(tokens.ids[i] as number);
      if (!candidates || (i > 0 && (tokens.gaps[i] as number) < Gap.LINE && NEGATIONS.get(tokens.ids[i - 1] as number)))
        continue;
      const atClause = opensClause(tokens, i);
      for (const { name, isOrder, slots } of candidates) {
        const end = isOrder && !atClause ? -1 : matchSlots(tokens, i, slots, 0);
        if (end > i) found.push({ name, start: tokens.starts[i] as number, end: tokens.ends[end - 1] as number });
      }
    }
    return found;
  };
}
