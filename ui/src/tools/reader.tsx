import { type ReactNode, useState } from 'react';
import { Button } from '../components/button.tsx';
import { CopyButton } from '../components/copy-button.tsx';
import { Markdown } from '../markdown/markdown.tsx';
import { MarkedText } from '../markdown/redactions.tsx';

const PREVIEW_CHARS = 12_000;

/** A long result in a box of its own, with the sanitizer's markers highlighted. */
export function Reader({ text, markdown, heading }: { text: string; markdown?: boolean; heading: ReactNode }) {
  const [whole, setWhole] = useState(false);
  const shown = whole ? text : text.slice(0, PREVIEW_CHARS);
  return (
    <div className="reader">
      <div className="code-head">
        <span>{heading}</span>
        <CopyButton text={text} label="Copy result" />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div className="reader-text" tabIndex={0}>
        {text === '' && <p className="hint">No readable text.</p>}
        {markdown ? (
          <Markdown text={shown} quoted />
        ) : (
          <p className="plain" dir="auto">
            <MarkedText text={shown} />
          </p>
        )}
        {shown !== text && (
          <Button small onClick={() => setWhole(true)}>
            Show all {text.length.toLocaleString('en')} characters
          </Button>
        )}
      </div>
    </div>
  );
}
