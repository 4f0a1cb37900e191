import type { Finding } from '../types.ts';

const FORMATS: readonly { name: string; pattern: RegExp }[] = [
  { name: 'API_KEY', pattern: /\b(?:sk-(?=[\w-]{0,40}\d)[\w-]{20,200}|gh[pousr]_\w{36,200}|AKIA[A-Z\d]{16})\b/g },
  { name: 'PASSWORD', pattern: /(?<=:\/\/[^\s/:@]{1,64}:)(?!\[REDACTED)[^\s/@]{1,128}(?=@)/g },
];

/** Finds keys and passwords. Findings may overlap and come in any order. */
export function findSecrets(text: string): Finding[] {
  return FORMATS.flatMap(({ name, pattern }) =>
    [...text.matchAll(pattern)].map(
      (match): Finding => ({ kind: 'secret', name, start: match.index, end: match.index + match[0].length }),
    ),
  );
}
