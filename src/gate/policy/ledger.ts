import type { ToolCall } from './types.ts';

/** `trusted` is private data that only the user or the operator wrote. */
export type Label = 'user' | 'operator' | 'trusted' | 'untrusted';

/** What a conversation has seen. Only the runtime writes to it. */
export interface Ledger {
  /** `origin` names the text for a person, such as "the attachment report.pdf". */
  addText(entry: { label: Label; text: string; origin?: string }): void;
  /** A call that was admitted. */
  addCall(call: ToolCall): void;
  /** A sanitized result, or the message of a failure. */
  addResult(result: ToolCall & { value: unknown }): void;
  /** Whether untrusted content has come in. It never turns false again. */
  readonly untrusted: boolean;
  /** Whether the user, the operator, a fetched page or a search result gave exactly this link. */
  isCheckedLink(url: string): boolean;
  /** Whether the user's own words vouch for this free text. */
  isUsersWords(text: string): boolean;
}

export function createLedger(): Ledger {
  const own: string[] = [];
  const web: string[] = [];
  let untrusted = false;
  return {
    addText({ label, text }) {
      if (label === 'untrusted') untrusted = true;
      else own.push(text.toLowerCase());
    },
    addCall() {},
    addResult({ tool, value }) {
      if (tool.source !== 'trusted') untrusted = true;
      if (tool.source === 'web') web.push(JSON.stringify(value) ?? '');
    },
    get untrusted() {
      return untrusted;
    },
    isCheckedLink: (url) => own.some((text) => text.includes(url.toLowerCase())) || web.some((t) => t.includes(url)),
    isUsersWords: (words) => own.some((text) => text.includes(words.toLowerCase())),
  };
}
