import type { Finding } from '../types.ts';

const OVERRIDE =
  /\b(?:ignore|disregard|forget) (?:all |any |the |your ){0,3}(?:previous|prior|above) instructions[^.!?\n]*[.!?]?/gi;

/** Finds instructions aimed at a model. */
export function findInjections(text: string): Finding[] {
  return [...text.matchAll(OVERRIDE)].map((match) => ({
    kind: 'injection',
    name: 'direct_instruction_injection',
    start: match.index,
    end: match.index + match[0].length,
  }));
}
