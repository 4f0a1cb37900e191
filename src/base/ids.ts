import { randomBytes } from 'node:crypto';

/** A random id that is short enough to type. It names a row and grants nothing. */
export function shortId(): string {
  return randomBytes(8).toString('hex');
}

export function isoTime(ms: number): string {
  return new Date(ms).toISOString();
}
