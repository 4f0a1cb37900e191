import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { Tokenizer } from 'htmlparser2';
import { setOf } from './tags.ts';
import type { Page } from './tree.ts';
import { TreeBuilder } from './tree-builder.ts';

const RAW_TEXT = setOf('iframe noembed noframes plaintext script style xmp');
const ignore = (): void => {};

/**
 * Parses any string as HTML, in linear time. htmlparser2's own `Parser` is quadratic in the depth of nesting, so only
 * its tokenizer is used. Entities are decoded afterwards, which lets the tokenizer skip through text.
 */
export function parseHtml(source: string): Page {
  // The tokenizer reads CDATA up to `]]>`; a browser reads it as a comment up to the first `>`, as it does in lower case.
  const html = source.replace(/^\ufeff/, '').replaceAll('<![CDATA[', '<![cdata[');
  const builder = new TreeBuilder();
  let tag = '';
  let attributes: string[] = [];
  let value = '';
  const addComment = (start: number, end: number, trailing: number): void => {
    builder.comment(html.slice(start, end - trailing));
  };
  const tokenizer = new Tokenizer(
    { decodeEntities: false },
    {
      onopentagname(start, end) {
        tag = html.slice(start, end).toLowerCase();
        attributes = [];
      },
      onattribname(start, end) {
        attributes.push(html.slice(start, end).toLowerCase());
      },
      onattribdata(start, end) {
        value += html.slice(start, end);
      },
      onattribend() {
        attributes.push(value.includes('&') ? decodeHTMLAttribute(value) : value);
        value = '';
      },
      onopentagend: () => builder.start(tag, attributes, false),
      onselfclosingtag: () => builder.start(tag, attributes, true),
      onclosetag: (start, end) => builder.end(html.slice(start, end).toLowerCase()),
      ontext(start, end) {
        if (start < 0) return;
        const text = html.slice(start, end);
        builder.text(RAW_TEXT.has(builder.currentTag) || !text.includes('&') ? text : decodeHTML(text));
      },
      oncomment: addComment,
      oncdata: addComment,
      isInForeignContext: () => builder.isForeign,
      onattribentity: ignore,
      ontextentity: ignore,
      ondeclaration: ignore,
      onprocessinginstruction: ignore,
      onend: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return builder.page;
}
