import { ClipboardList, Eraser, FileText, Globe, ListChecks, type LucideIcon, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '../components/button.tsx';
import { CopyButton } from '../components/copy-button.tsx';
import { webUrl } from '../lib/format.ts';
import { CodeBlock } from '../markdown/code-block.tsx';
import { OutsideLink } from '../markdown/links.tsx';
import { Markdown } from '../markdown/markdown.tsx';
import { MarkedText } from '../markdown/redactions.tsx';
import { ReportSummary } from './report-view.tsx';
import { excerpt, fieldsOf, stringOf } from './values.tsx';

/** How one tool's calls look. Arguments come from a model, so a view assumes nothing about their shape. */
export interface ToolView {
  icon: LucideIcon;
  /** The few words beside the tool's name that tell this call from others. */
  subject(input: Record<string, unknown>): string | undefined;
  /** What is worth seeing of a result without opening its card. */
  summary?(output: unknown, input: Record<string, unknown>): ReactNode;
  result(output: unknown, input: Record<string, unknown>): ReactNode;
}

const PREVIEW_CHARS = 12_000;

function Reader({ text, markdown, heading }: { text: string; markdown: boolean; heading: ReactNode }) {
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
          <Markdown text={shown} />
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

const firstString = (input: Record<string, unknown>) => Object.values(input).find((value) => typeof value === 'string');

const ANY_TOOL: ToolView = {
  icon: Wrench,
  subject: firstString,
  result: (output) => <CodeBlock code={JSON.stringify(output, null, 2) ?? ''} language="json" />,
};

const VIEWS = new Map<string, Partial<ToolView>>([
  [
    'fetch',
    {
      icon: Globe,
      subject: ({ url }) => webUrl(url)?.href.replace(/^https?:\/\/|\/$/g, '') ?? stringOf(url),
      result(output, { format }) {
        const { url, content, metadata } = fieldsOf(output);
        const title = stringOf(fieldsOf(metadata).title) || stringOf(url);
        const heading = <OutsideLink href={stringOf(url)}>{title}</OutsideLink>;
        return <Reader text={stringOf(content)} markdown={format !== 'text'} heading={heading} />;
      },
    },
  ],
  [
    'sanitize',
    {
      icon: Eraser,
      result: (output) => <Reader text={stringOf(fieldsOf(output).content)} markdown={false} heading="Cleaned text" />,
    },
  ],
  [
    'read_attachment',
    {
      icon: FileText,
      result: (output) => (
        <Reader text={stringOf(fieldsOf(output).content)} markdown={false} heading={stringOf(fieldsOf(output).name)} />
      ),
    },
  ],
  ['propose_plan', { icon: ListChecks }],
  [
    'generate_report',
    {
      icon: ClipboardList,
      subject: () => undefined,
      summary: (output) => <ReportSummary output={output} />,
      result(output) {
        const { content, format, filename } = fieldsOf(output);
        return <Reader text={stringOf(content)} markdown={false} heading={stringOf(filename) || stringOf(format)} />;
      },
    },
  ],
]);

export const subjectOf = (toolName: string, input: unknown): string =>
  excerpt(viewOf(toolName).subject(fieldsOf(input)) ?? '');

export const viewOf = (toolName: string): ToolView => ({ ...ANY_TOOL, ...VIEWS.get(toolName) });
