import { memo } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { CodeBlock } from './code-block.tsx';
import { ImageLink, OutsideLink } from './links.tsx';
import { remarkPostern } from './remark-postern.ts';
import { splitBlocks } from './split-blocks.ts';
import './markdown.css';

const components: Components = {
  a: OutsideLink,
  img: ImageLink,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label={checked ? 'Done' : 'To do'} />,
  pre({ node }) {
    const code = node?.children[0];
    if (code?.type !== 'element') return null;
    const text = code.children.map((child) => (child.type === 'text' ? child.value : '')).join('');
    const language = /language-([\w+#-]+)/.exec(String(code.properties.className))?.[1]?.toLowerCase();
    return <CodeBlock code={text.replace(/\n$/, '')} language={language} />;
  },
  table: ({ children }) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="table-scroll" tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
};

const Block = memo(({ text }: { text: string }) => (
  <ReactMarkdown remarkPlugins={[[remarkGfm, { singleTilde: false }], remarkPostern]} components={components}>
    {text}
  </ReactMarkdown>
));

/** Renders text that nobody vouches for: HTML in it stays text, and nothing in it loads by itself. */
export const Markdown = memo(({ text }: { text: string }) => (
  <div className="prose" dir="auto">
    {splitBlocks(text).map((block, index) => (
      <Block key={index} text={block} />
    ))}
  </div>
));
