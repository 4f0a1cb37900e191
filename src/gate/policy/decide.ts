import { hasEffects } from '../tool.ts';
import type { Ledger } from './ledger.ts';
import { matchesGlob, type Rule } from './rules.ts';
import type { ToolCall, Verdict } from './types.ts';

export type { Doubt, Verdict } from './types.ts';

/** Without a ledger the call belongs to no conversation, and its caller chose the arguments. */
export type Policy = (call: ToolCall & { ledger?: Ledger }) => Verdict;

export interface PolicyOptions {
  /** `strict` asks about every call that acts or reaches outside. */
  mode?: 'default' | 'strict';
  /** Names of tools, with `*`, whose results only the user or the operator can have written. */
  trustedSources?: readonly string[];
  /** Whether the scanners have a say. Default: true. */
  detect?: boolean;
  /** The ledger holds none of the user's words, as in `postern wrap`. */
  userWordsUnknown?: boolean;
}

/** The first rule that matches decides. Where none does, provenance does. */
export function createPolicy(rules: readonly Rule[], options: PolicyOptions = {}): Policy {
  return ({ tool, args, ledger }) => {
    const rule = rules.find((candidate) => matchesGlob(candidate.tool, tool.name));
    if (rule) {
      const reason = rule.reason ?? `The operator's rule for "${rule.tool}" says ${rule.decision}.`;
      return { decision: rule.decision, reason };
    }
    if (!hasEffects(tool)) return { decision: 'allow', reason: 'It only reads.' };
    if (options.mode === 'strict') return { decision: 'ask', reason: 'The strict policy asks about every action.' };
    if (!ledger?.untrusted || tool.vouchedDestination || tool.waitsForReview) {
      return { decision: 'allow', reason: 'No rule forbids it.' };
    }
    const doubts = Object.entries(args)
      .map(([argument, value]) => ({ argument, value: String(value), reason: 'you did not give this value' }))
      .filter(({ value }) => !ledger.isCheckedLink(value));
    if (doubts.length === 0) return { decision: 'allow', reason: 'Every argument is vouched for.' };
    return { decision: 'ask', reason: 'Untrusted content may have chosen its arguments.', doubts };
  };
}
