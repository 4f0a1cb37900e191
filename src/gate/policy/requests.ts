import type { PolicyTool } from './types.ts';
import {
  BEFORE_A_REQUEST,
  type Kind,
  MONEY_WORDS,
  NEGATIONS,
  OTHER_VERBS,
  PRONOUNS,
  READING_VERBS,
  TOOL_VERBS,
  VERBS,
} from './vocabulary.ts';
import { nameWords, once, sentences, singular, tokens } from './words.ts';

const ACTING_VERBS = new Set([...Object.values(VERBS).flatMap((verbs) => [...verbs]), ...OTHER_VERBS]);
const WORD_WITH_LEAD = /(?<![\p{L}\p{N}_@/-]|\S\.)[\p{L}_'’]+(?![\p{L}\p{N}_@/-]|\.\S)/gu;

/** What a tool does, going by its name. */
export interface Action {
  kind: Kind | undefined;
  /** The words with which a person asks for it. */
  verbs: ReadonlySet<string>;
  /** The other words of the name, in the singular. */
  nouns: string[];
}

const kindOf = (word: string): Kind | undefined =>
  (Object.keys(TOOL_VERBS) as Kind[]).find((kind) => TOOL_VERBS[kind]?.has(word));

export const actionOf = once(({ name }: PolicyTool): Action => {
  const words = nameWords(name.split(/__|\./).findLast((part) => /[a-z][_-]?[A-Z]|[_-]/.test(part)) ?? name);
  const verb = words.find((word) => kindOf(word) || OTHER_VERBS.has(word)) ?? words[0] ?? '';
  const nouns = words.filter((word) => word !== verb).map(singular);
  const own = kindOf(verb);
  const pays = (own === 'send' || own === 'create') && words.some((word) => MONEY_WORDS.has(singular(word)));
  const kind = pays ? 'pay' : own;
  return { kind, verbs: new Set([verb, name.toLowerCase(), ...(kind ? VERBS[kind] : [])]), nouns };
});

/** A verb that stands where a request would put it. */
export interface Verb {
  word: string;
  at: number;
  negated: boolean;
}

/** The requests in a text. `more` are verbs besides the known ones. */
export function verbsIn(text: string, more?: ReadonlySet<string>): Verb[] {
  const found: Verb[] = [];
  let [previous, previousEnd, negatedUntil] = ['', 0, -1];
  for (const { 0: written, index: at } of text.matchAll(WORD_WITH_LEAD)) {
    const word = written.toLowerCase().replaceAll('’', "'").replace(/^'|'$/g, '');
    const gap = text.slice(previousEnd, at);
    if (/[.!?;:\n]/.test(gap) || /^(?:but|forget|just|instead)$/.test(word)) negatedUntil = -1;
    const opens = at === 0 || /(?:[^\p{L}\p{N} ] *| {2})$/u.test(gap.slice(-8)) || /^['’]/.test(written);
    const follows = BEFORE_A_REQUEST.has(previous) || NEGATIONS.has(previous) || previous.endsWith('ly');
    const known = ACTING_VERBS.has(word) || READING_VERBS.has(word) || more?.has(word);
    if (known && (opens || follows || word.includes('_'))) {
      found.push({ word, at, negated: at <= negatedUntil });
      if (at <= negatedUntil && previous !== 'or') negatedUntil = at + 60;
    }
    if (NEGATIONS.has(word)) negatedUntil = at + written.length + 24;
    [previous, previousEnd] = [word, at + written.length];
  }
  return found;
}

export const isActing = (word: string): boolean => !READING_VERBS.has(word);

/** Words that take an exception out of a request: "delete a.txt but not b.txt". */
const EXCEPTION = /\b(?:but|not|except|excluding|without|unless|instead|rather|other than|apart from)\b/i;

/**
 * Each stretch of a person's message that asks for the action, from its verb to the next one.
 * Where it only says "it" or "them", the stretch before it is included.
 */
export function clausesAskingFor(message: string, { verbs }: Action): string[] {
  const clauses: string[] = [];
  let before = '';
  for (const sentence of sentences(message)) {
    const found = verbsIn(sentence, verbs);
    if (found[0]?.at !== 0)
      before = sentence.slice(0, found[0]?.at).length > 12 ? sentence.slice(0, found[0]?.at) : before;
    for (const [n, { word, at, negated }] of found.entries()) {
      const clause = sentence.slice(at, found[n + 1]?.at).split(EXCEPTION, 1)[0] ?? '';
      const [, object = '', next] = tokens(clause);
      const refersBack = PRONOUNS.has(object) && (object === 'it' || object === 'them' || next === undefined);
      if (verbs.has(word) && !negated) clauses.push(refersBack ? `${before} ${clause}` : clause);
      before = negated ? '' : clause;
    }
  }
  return clauses;
}
