import { useEffect, useMemo } from 'react';
import { CopyButton } from '../components/copy-button.tsx';
import { createStore, useStore } from '../lib/store.ts';

const highlighter = createStore<typeof import('./highlight.ts') | undefined>(undefined);

export function CodeBlock({ code, language, label }: { code: string; language?: string; label?: string }) {
  const loaded = useStore(highlighter);
  useEffect(() => {
    // Should the highlighter fail to load, the code stays readable without colours.
    if (language && !loaded) import('./highlight.ts').then(highlighter.set, () => {});
  }, [language, loaded]);
  const content = useMemo(() => (language && loaded?.highlight(code, language)) || code, [code, language, loaded]);
  return (
    <div className="code-block">
      <div className="code-head">
        <span>{label ?? language ?? 'text'}</span>
        <CopyButton text={code} label="Copy code" />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <pre tabIndex={0}>
        <code>{content}</code>
      </pre>
    </div>
  );
}
