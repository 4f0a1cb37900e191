import { parseHtml } from './html/parse.ts';
import { BLOCKS, NOT_DRAWN } from './html/tags.ts';
import { attribute, collapseSpace, isReadable, rawText, walk } from './html/tree.ts';

export interface Extracted {
  title: string;
  markdown: string;
  author?: string;
  published?: string;
}

export interface ReadOptions {
  url?: string;
  format?: 'markdown' | 'text';
}

export interface ReadPage {
  title: string;
  content: string;
  author?: string;
  published?: string;
  hidden: string[];
  isShell: boolean;
}

/** Reads a page's visible text. */
export function readHtml(html: string, _options: ReadOptions = {}): ReadPage {
  const page = parseHtml(html);
  const hidden = [...page.comments];
  for (const element of page.elements) {
    element.isHidden =
      element.parent?.isHidden ||
      NOT_DRAWN.has(element.tag) ||
      attribute(element, 'hidden') !== undefined ||
      /display\s*:\s*none/i.test(attribute(element, 'style') ?? '');
    if (element.isHidden && rawText(element).trim()) hidden.push(rawText(element));
  }
  let content = '';
  walk(page.body, {
    enter: isReadable,
    leave({ tag }) {
      if (BLOCKS.has(tag)) content += '\n\n';
    },
    text({ text }) {
      content += collapseSpace(text);
    },
  });
  const title = page.elements.find(({ tag }) => tag === 'title');
  return { title: title ? rawText(title).trim() : '', content: content.trim(), hidden, isShell: !content.trim() };
}

/** The visible content of a page, not yet sanitized. */
export function extract(html: string, options: { url?: string } = {}): Extracted {
  const { title, content } = readHtml(html, options);
  return { title, markdown: content };
}
