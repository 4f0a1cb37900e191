import { expect, it } from 'vitest';
import { findChecked } from './find-checked.ts';

const checked = ['https://example.com/a|b', 'https://example.com/100%'];

it('gives the checked spelling, whatever escapes the model chose', () => {
  expect(findChecked('https://example.com/%61%7Cb', checked)).toBe('https://example.com/a|b');
  expect(findChecked('https://example.com/100%', checked)).toBe('https://example.com/100%');
});

it.each(['?q=1', '#x', '/'])('does not accept a checked address with %s added', (suffix) => {
  expect(findChecked(`https://example.com/a|b${suffix}`, checked)).toBeUndefined();
});
