import { createHash } from 'node:crypto';
import { canonicalJson } from './json.ts';

/** The same for the same arguments, in whatever order their keys stand. Stored approvals hold it, so it must not change. */
export function hashArguments(args: unknown): string {
  return createHash('sha256').update(canonicalJson(args)).digest('hex');
}
