import type { Logger } from '../base/logger.ts';

const SENTENCES = {
  auto: 'Choose the form of answer that suits the request.',
  artifact: 'The user would like an artifact: a self-contained piece of code, a page, a diagram or a document.',
  image: 'The user would like an image. If no tool can make one, say so.',
} as const;

export type Mode = keyof typeof SENTENCES;

/** A hint picks one of the fixed sentences and grants nothing. Anything unknown is `auto`, and is logged. */
export function readModeHint(hint: unknown, logger: Logger, requestId: string): Mode | undefined {
  if (hint === undefined) return undefined;
  const mode = typeof hint === 'string' ? hint.trim().toLowerCase() : '';
  if (Object.hasOwn(SENTENCES, mode)) return mode as Mode;
  logger.warn({ requestId, modeHint: hint }, 'unknown modeHint, using auto');
  return 'auto';
}

export function modeSentence(mode: Mode): string {
  return SENTENCES[mode];
}
