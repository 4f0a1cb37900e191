import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createTagFilter, type Tag } from './tag-filter.ts';

function filter(chunks: string[]) {
  const tags: Tag[] = [];
  const { push, end } = createTagFilter((tag) => tags.push(tag));
  return { shown: chunks.map(push).join('') + end(), tags: tags.map(({ name, body }) => `${name}=${body}`) };
}

const CASES: [text: string, shown: string | undefined, tags: string[]][] = [
  ['A[REMEMBER: one]B', 'AB', ['REMEMBER=one']],
  ['[remember:one][Goal : two | DEADLINE: May]', '', ['REMEMBER=one', 'GOAL=two | DEADLINE: May']],
  ['[REMEMBER: uses a[0] and `b]', '', ['REMEMBER=uses a[0] and `b']],
  [`[FORGET: ${'x'.repeat(900)}]!`, '!', [`FORGET=${'x'.repeat(900)}`]],
  ['```\ncode\n```\n[DONE: after]', '```\ncode\n```\n', ['DONE=after']],
  ['`a` [CRON: in 20m | b]', '`a` ', ['CRON=in 20m | b']],
  ['[Goal: the film](https://films.example)', undefined, []],
  ['[GOALS: no] [x] [] [REMEMBER no colon]', undefined, []],
  ['```text\n[REMEMBER: fenced]\n```', undefined, []],
  ['````\n```\n[REMEMBER: nested]\n````', undefined, []],
  ['1. ~~~\n   [REMEMBER: in a list]\n   ~~~', undefined, []],
  ['Text\n\n    [REMEMBER: indented]', undefined, []],
  ['Write `[REMEMBER: inline]` or ``a ` [DONE: b]``', undefined, []],
  ['\\[REMEMBER: escaped]', undefined, []],
  ['[REMEMBER: never closed', undefined, []],
  ['[REMEMBER: one\n\nNew paragraph]', undefined, []],
];

it.each(CASES)('reads case %# the same however it is split', (text, shown = text, tags) => {
  expect(filter([text])).toEqual({ shown, tags });
  expect(filter([...text])).toEqual({ shown, tags });
});

it('gives the same result for any text under any split', () => {
  const piece = fc.constantFrom('[', ']', '(', 'GOAL', 'do', 'ne', ':', ' ', '\n', '`', '```', 'a', '\\', '[DONE: b]');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
      expect(filter([...pieces.join('')])).toEqual(filter([pieces.join('')]));
    }),
    { seed: 7, numRuns: 500 },
  );
});

it('holds back nothing but what may be a tag', () => {
  const { push } = createTagFilter(() => {});
  expect(['See [the', ' list] and [1', '] or [RE', 'D] then [GOAL: x', '] end'].map(push)).toEqual([
    'See [the',
    ' list] and [1',
    '] or ',
    '[RED] then ',
    ' end',
  ]);
});
