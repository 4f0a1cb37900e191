import { expect, it } from 'vitest';
import { revealInvisible } from './values.tsx';

it('spells out zero-width, reordering and tag characters, and leaves lines and scripts alone', () => {
  expect(revealInvisible('a\u200bb\u202ec\u{e0041}\n\tпривет')).toBe('a⟨U+200B⟩b⟨U+202E⟩c⟨U+E0041⟩\n\tпривет');
});
