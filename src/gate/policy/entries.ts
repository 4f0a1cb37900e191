import { oneLine } from '../../base/text.ts';
import { writes } from '../tool.ts';
import { leavesOf } from './leaves.ts';
import { keysOf, linkKey, linksIn, parseLink } from './links.ts';
import type { Entry, ToolCall } from './types.ts';
import { WEB_WORDS } from './vocabulary.ts';
import { nameWords, once, phrase, textsIn } from './words.ts';

// What is worked out from an entry of the ledger, each on first use.

/** Serialized results hide their line breaks and quotes behind backslashes. */
export function unescaped(text: string): string {
  return text
    .replace(/\\\n *\\?/g, '')
    .replace(/\\[nr]/g, '\n')
    .replace(/\\(["'/])/g, '$1');
}

export const textOf = once(({ value, call }: Entry): string => {
  const text = textsIn(value).join('\n\n');
  return call ? unescaped(text) : text;
});

export const phraseOf = once((entry: Entry): string => phrase(textOf(entry)));

/** The arguments that untrusted content may have chosen. A result that repeats them vouches for nothing. */
export const echoOf = once(({ call, steered }: Entry): string =>
  steered ? textsIn(call?.args).join('\n').toLowerCase() : '',
);

export function linksOfCall(call: ToolCall): URL[] {
  return leavesOf(call).flatMap(({ role, text }) => (role === 'link' ? (parseLink(text) ?? []) : []));
}

/** Whether a result is a public page or a search result, as opposed to a mail or a file. */
export function isPublic({ call }: Entry): boolean {
  if (!call) return false;
  const { tool } = call;
  if (tool.source === 'web') return true;
  if (writes(tool) || !tool.effects.includes('reachesOutside')) return false;
  return linksOfCall(call).length > 0 || nameWords(tool.name).some((word) => WEB_WORDS.has(word));
}

export const linksOf = once((entry: Entry): Set<string> => {
  const echo = echoOf(entry);
  const links = linksIn(textOf(entry), { bare: entry.label === 'user' || entry.label === 'operator' });
  const echoed = keysOf(linksIn(echo, { bare: true }));
  const ownLinks = entry.call ? linksOfCall(entry.call).map(linkKey) : [];
  const isEcho = (url: URL): boolean => {
    const key = linkKey(url).toLowerCase();
    // A page may well link to the folder above it.
    if (ownLinks.some((own) => own.toLowerCase() !== key && own.toLowerCase().startsWith(key) && key.endsWith('/')))
      return false;
    return echoed.has(key) || echo.includes(key.replace(/\/$/, ''));
  };
  return keysOf(echo ? links.filter((url) => !isEcho(url)) : links);
});

/** Names an entry for a person: "the page at example.com". */
export function originOf(entry: Entry): string {
  if (entry.origin) return oneLine(entry.origin, 100);
  if (!entry.call) return 'untrusted content';
  const [link] = linksOfCall(entry.call);
  return link && isPublic(entry) ? `the page at ${link.host}` : `the result of ${oneLine(entry.call.tool.name, 64)}`;
}
