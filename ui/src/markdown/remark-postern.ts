import { type Formula, putBack, splitAtFormulas } from './formulas.ts';
import { splitAtMarkers } from './redactions.tsx';

const TEXT_FIELDS = ['value', 'url', 'title', 'alt'] as const;

interface MarkdownNode extends Partial<Record<(typeof TEXT_FIELDS)[number], string | null>> {
  type: string;
  children?: MarkdownNode[];
  data?: { hName: string; hProperties?: Record<string, string> };
}

const text = (value: string): MarkdownNode => ({ type: 'text', value });
const element = (data: MarkdownNode['data'], value: string) => ({ type: 'emphasis', data, children: [text(value)] });

function wordNodes(words: string): MarkdownNode[] {
  return splitAtMarkers(words).flatMap((piece, index) =>
    index % 2
      ? element({ hName: 'mark' }, piece)
      : piece.split('\n').flatMap((line, at) => (at > 0 ? [{ type: 'break' }, text(line)] : text(line))),
  );
}

function formulaNode({ source, tex, display }: Formula): MarkdownNode {
  if (tex === undefined) return text(source);
  return element({ hName: 'var', hProperties: { title: tex, className: display ? 'display' : 'inline' } }, source);
}

function rewrite(node: MarkdownNode, formulas: readonly Formula[]): MarkdownNode[] {
  if (node.type === 'text') {
    const pieces = splitAtFormulas(node.value ?? '', formulas);
    return pieces.flatMap((piece) => (typeof piece === 'string' ? wordNodes(piece) : formulaNode(piece)));
  }
  if (node.type === 'html' && /^<br ?\/?>$/i.test(node.value ?? '')) return [{ type: 'break' }];
  const isBareAddress = node.url && node.children?.[0]?.value === node.url;
  for (const field of TEXT_FIELDS) node[field] &&= putBack(node[field], formulas);
  node.children &&= isBareAddress ? [text(node.url ?? '')] : node.children.flatMap((child) => rewrite(child, formulas));
  return [node];
}

/**
 * Highlights the sanitizer's markers, makes each formula a `var` element, keeps the text's line breaks, and honours
 * `<br>`, a table cell's only one. Other HTML stays text.
 */
export function remarkPostern(formulas: readonly Formula[]) {
  return (tree: MarkdownNode) => void rewrite(tree, formulas);
}
