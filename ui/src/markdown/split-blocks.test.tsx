import fc from 'fast-check';
import { renderToStaticMarkup } from 'react-dom/server';
import ReactMarkdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { expect, it } from 'vitest';
import { splitBlocks } from './split-blocks.ts';

const html = (text: string) =>
  renderToStaticMarkup(<ReactMarkdown remarkPlugins={[remarkGfm]}>{text}</ReactMarkdown>).replace(/\n+(?=<|$)/g, '');

it('cuts between paragraphs, but not inside a fence or a list', () => {
  expect(splitBlocks('One\n\n```js\na\n\nb\n```\n\n1. x\n\n2. y\n\nEnd')).toEqual([
    'One\n\n',
    '```js\na\n\nb\n```\n\n1. x\n\n2. y\n\n',
    'End',
  ]);
});

it('renders the same in parts as whole', () => {
  const piece = fc.constantFrom(
    'Some *text*',
    '# Title',
    '- item\n- item',
    '1. first\n\n   more\n2. second',
    '1. ```sh\n   ls\n\n   pwd\n   ```',
    '> quote',
    '```js\nlet a;\n\nlet b;\n```',
    '````md\n```\n\ninner\n```\n````',
    '~~~\n```\n\nx\n~~~',
    '```not a fence```',
    '    ```\n    indented',
    '| a | b |\n|---|---|\n| 1 | 2 |',
    'See [this][ref].',
    '[ref]: https://example.com',
    '---',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 7 }), fc.nat(30), (pieces, unsent) => {
      const whole = pieces.join('\n\n');
      const text = whole.slice(0, Math.max(0, whole.length - unsent));
      const blocks = splitBlocks(text);
      expect(blocks.join('')).toBe(text);
      expect(blocks.map(html).join('')).toBe(html(text));
    }),
    { seed: 7, numRuns: 200 },
  );
});
