import { z } from 'zod';

/** One of the operator's rules. `tool` is a name in which `*` stands for any text. */
export const ruleSchema = z.strictObject({
  tool: z.string().min(1),
  decision: z.enum(['allow', 'ask', 'deny']),
  reason: z.string().max(300).optional(),
});

export type Rule = z.infer<typeof ruleSchema>;

export function matchesGlob(pattern: string, text: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let from = first.length;
  for (const piece of rest) {
    const at = text.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return text.length - last.length >= from && text.endsWith(last);
}
