import { renderToStaticMarkup } from 'react-dom/server';
import { expect, it } from 'vitest';
import { Markdown } from './markdown.tsx';

const html = (text: string) => renderToStaticMarkup(<Markdown text={text} />);

it('shows HTML as text', () => {
  expect(html('<img src=x onerror=alert(1)> <b>hi</b>')).toContain('&lt;img src=x onerror=alert(1)&gt; &lt;b&gt;');
});

it('shows an image as a link that names its host', () => {
  const shown = html('![chart](https://example.com/a.png?q=1)');
  expect(shown).not.toContain('<img');
  expect(shown).toContain('href="https://example.com/a.png?q=1"');
  expect(shown).toContain('chart (example.com)');
});

it('makes one link of a linked image', () => {
  expect(html('[![a](https://example.com/a.png)](https://example.org/)').match(/href="[^"]*"/g)).toEqual([
    'href="https://example.org/"',
  ]);
});

it.each(['javascript:alert(1)', 'data:text/html,x', '/auth/link?token=x', '//example.com'])(
  'does not link to %s',
  (target) => expect(html(`[here](${target})`)).toContain('<p>here</p>'),
);

it('highlights the markers of the sanitizer, but not inside code', () => {
  expect(html('Mail [REDACTED:EMAIL] or `[REDACTED:PHONE]`')).toContain(
    'Mail <mark>[REDACTED:EMAIL]</mark> or <code>[REDACTED:PHONE]</code>',
  );
});

it('breaks a line in a table cell', () => {
  expect(html('| a |\n|---|\n| one<br>two |')).toMatch(/<td>one<br\/>\s*two<\/td>/);
});
