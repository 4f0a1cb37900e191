import type { Arguments } from '../arguments.ts';
import type { Tool } from '../tool.ts';
import { matchesGlob, type Rule } from './rules.ts';

export interface Verdict {
  decision: 'allow' | 'ask' | 'deny';
  /** For a person to read. */
  reason: string;
}

export type Policy = (call: { tool: Tool; args: Arguments }) => Verdict;

/** The first rule that matches decides. */
export function createPolicy(rules: readonly Rule[]): Policy {
  return ({ tool }) => {
    const rule = rules.find((candidate) => matchesGlob(candidate.tool, tool.name));
    if (!rule) return { decision: 'allow', reason: 'No rule forbids it.' };
    const reason = rule.reason ?? `The operator's rule for "${rule.tool}" says ${rule.decision}.`;
    return { decision: rule.decision, reason };
  };
}
