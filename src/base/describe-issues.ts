import type { core } from 'zod';
import { oneLine } from './text.ts';

/** The first few of a schema's complaints, each with the field that it is about. */
export function describeIssues(issues: readonly core.$ZodIssue[]): string {
  return issues
    .slice(0, 5)
    .map(({ path, message }) => oneLine(path.length > 0 ? `${path.map(String).join('.')}: ${message}` : message, 200))
    .join('; ');
}
