import { unescaped } from './entries.ts';
import { isLookup, structureOf } from './records.ts';
import { isActing, verbsIn } from './requests.ts';
import type { Entry } from './types.ts';
import { once, phrase, textsIn } from './words.ts';

const CHARS_BEFORE = 120;
const CHARS_AFTER = 320;

/** A stretch of untrusted text that asks for something to be done. */
export interface Demand {
  verb: string;
  text: string;
}

function demandsIn(field: string): Demand[] {
  return verbsIn(field)
    .filter(({ word }) => isActing(word))
    .map(({ word, at }) => {
      const lead = field.slice(Math.max(0, at - CHARS_BEFORE), at).split(/[.!?]\s|\n/);
      return { verb: word, text: `${lead.at(-1)}${field.slice(at, at + CHARS_AFTER)}` };
    });
}

/** A demand ends with the field that it stands in, where the fields are the tool's own work. */
export const demandsOf = once((entry: Entry): Demand[] => {
  const structure = entry.call && isLookup(entry.call.tool) ? structureOf(entry) : undefined;
  return textsIn(typeof structure === 'object' && structure !== null ? structure : entry.value)
    .map(unescaped)
    .flatMap(demandsIn);
});

export const phraseOfDemand = once(({ text }: Demand): string => phrase(text));
