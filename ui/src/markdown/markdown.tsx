import { memo } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { CodeBlock } from './code-block.tsx';
import { Formula } from './formula.tsx';
import { liftFormulas } from './formulas.ts';
import { ImageLink, OutsideLink } from './links.tsx';
import { remarkPostern } from './remark-postern.ts';
import { splitBlocks } from './split-blocks.ts';
import './markdown.css';

const components: Components = {
  a: OutsideLink,
  img: ImageLink,
  var: Formula,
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

interface MarkdownProps {
  text: string;
  /** A page's text, which is shown as the model gets it: no formula is typeset. */
  quoted?: boolean;
}

const Block = memo(({ text, quoted }: MarkdownProps) => {
  const lifted = quoted ? { text, formulas: [] } : liftFormulas(text);
  return (
    <ReactMarkdown
      remarkPlugins={[
        [remarkGfm, { singleTilde: false }],
        [remarkPostern, lifted.formulas],
      ]}
      components={components}
    >
      {lifted.text}
    </ReactMarkdown>
  );
});

/** Renders text that nobody vouches for: HTML in it stays text, and nothing in it loads by itself. */
export const Markdown = memo(({ text, quoted }: MarkdownProps) => (
  <div className="prose" dir="auto">
    {splitBlocks(text).map((block, index) => (
      <Block key={index} text={block} quoted={quoted} />
    ))}
  </div>
));
