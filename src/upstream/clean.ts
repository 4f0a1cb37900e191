import { type Json, mapStrings, stringsOf } from '../base/json.ts';
import { stripTerminalEscapes } from '../base/text.ts';
import type { Sanitizer } from '../gate/clean-result.ts';

export interface Cleaned<T> {
  value: T;
  /** The texts, as they came, in which an injection was found. */
  poisoned: readonly string[];
}

/** Sanitizes every string, keys included, of something that a server said outside a tool's result. */
export type Clean = <T>(value: T) => Promise<Cleaned<T>>;

export function createClean(sanitizer: Sanitizer): Clean {
  return async <T>(value: T) => {
    const json = JSON.parse(JSON.stringify(value) ?? 'null') as Json;
    const replacements = new Map<string, string>();
    const poisoned: string[] = [];
    for (const text of new Set(stringsOf(json))) {
      const { content, findings } = await sanitizer(stripTerminalEscapes(text), { pii: false });
      replacements.set(text, content);
      if (findings.length > 0) poisoned.push(text);
    }
    return { value: mapStrings(json, (text) => replacements.get(text) ?? text) as T, poisoned };
  };
}
