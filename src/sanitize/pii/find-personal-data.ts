import type { Finding, SanitizeOptions } from '../types.ts';

function passesLuhn(value: string): boolean {
  const digits = [...value.replace(/\D/g, '')].reverse().map(Number);
  return digits.reduce((sum, digit, i) => sum + (i % 2 ? digit * 2 - (digit > 4 ? 9 : 0) : digit), 0) % 10 === 0;
}

function isSomeonesAddress(value: string): boolean {
  const inRange = value.split('.').every((part) => Number(part) <= 255);
  return inRange && !/^(?:0\.|127\.|255\.|192\.0\.2\.|198\.51\.100\.|203\.0\.113\.|(?:\d\.){3}\d$)/.test(value);
}

const TYPES: readonly { name: string; pattern: RegExp; accepts?: (value: string) => boolean }[] = [
  { name: 'EMAIL', pattern: /(?<![\w.+%-])[\w.+%-]{1,64}@(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}\b/gi },
  { name: 'SSN', pattern: /(?<![\w/-])(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}(?![\w-])/g },
  { name: 'CREDIT_CARD', pattern: /(?<![\w/.=-])[3-6]\d{3}(?:[ -]?\d){10,12}(?![\w-])/g, accepts: passesLuhn },
  {
    name: 'PHONE',
    pattern: /(?<![\w/.+-])(?:\+\d(?:[ .-]?\d){8,13}|(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4})(?![\w-])/g,
  },
  { name: 'IP_ADDRESS', pattern: /(?<![\w./])\d{1,3}(?:\.\d{1,3}){3}(?!\.?\w)/g, accepts: isSomeonesAddress },
];

/** Finds personal data. Findings may overlap and come in any order. */
export function findPersonalData(text: string, _options: SanitizeOptions): Finding[] {
  if (!/[\d@]/.test(text)) return [];
  return TYPES.flatMap(({ name, pattern, accepts }) =>
    [...text.matchAll(pattern)]
      .filter(([value]) => accepts?.(value) ?? true)
      .map((match): Finding => ({ kind: 'pii', name, start: match.index, end: match.index + match[0].length })),
  );
}
