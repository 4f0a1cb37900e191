import { splitAtMarkers } from './redactions.tsx';

interface MarkdownNode {
  type: string;
  value?: string;
  children?: MarkdownNode[];
  data?: { hName: string };
}

function rewrite(node: MarkdownNode): MarkdownNode[] {
  if (node.children) node.children = node.children.flatMap(rewrite);
  if (node.type === 'html' && /^<br ?\/?>$/i.test(node.value ?? '')) return [{ type: 'break' }];
  if (node.type !== 'text' || !node.value) return [node];
  return splitAtMarkers(node.value).map((value, index) => {
    const text = { type: 'text', value };
    return index % 2 ? { type: 'emphasis', data: { hName: 'mark' }, children: [text] } : text;
  });
}

/** Highlights the sanitizer's markers, and honours `<br>`, a table cell's only line break. Other HTML stays text. */
export function remarkPostern() {
  return (tree: MarkdownNode) => void rewrite(tree);
}
