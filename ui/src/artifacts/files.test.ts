import { expect, it } from 'vitest';
import { filenameOf } from './files.ts';

it.each([
  ['code', 'python', 'Sort: ../a list', 'sort-a-list.py'],
  ['code', 'go', 'Größe 2', 'größe-2.go'],
  ['code', null, '???', 'artifact.txt'],
  ['react', 'jsx', 'Counter', 'counter.jsx'],
  ['react', 'javascript', 'Counter', 'counter.tsx'],
  ['svg', 'xml', 'Logo', 'logo.svg'],
] as const)('names a %s artifact in %s', (type, language, title, filename) => {
  expect(filenameOf({ type, language, title })).toBe(filename);
});
