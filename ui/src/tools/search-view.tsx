import { webUrl } from '../lib/format.ts';
import type { SearchOutput } from '../lib/wire.ts';
import { OutsideLink } from '../markdown/links.tsx';
import { MarkedText } from '../markdown/redactions.tsx';

const hostOf = (url: string) => webUrl(url)?.host.replace(/^www\./, '');

export function Sources({ output: { results, notice } }: { output: SearchOutput }) {
  if (results.length === 0) return <p className="hint">{notice ?? 'No results.'}</p>;
  return (
    <ul className="row tight sources" aria-label="Sources">
      {results.map(({ url }, index) => (
        <li key={index}>
          <OutsideLink href={url}>{hostOf(url)}</OutsideLink>
        </li>
      ))}
    </ul>
  );
}

export function SearchResults({ output: { results, notice } }: { output: SearchOutput }) {
  return (
    <ul className="search-results">
      {notice && <li className="hint">{notice}</li>}
      {results.map(({ url, title, snippet, published }, index) => (
        <li key={index}>
          <OutsideLink href={url}>{title || url}</OutsideLink>{' '}
          <small className="hint">{[hostOf(url), published].filter(Boolean).join(' · ')}</small>
          <p dir="auto">
            <MarkedText text={snippet} />
          </p>
        </li>
      ))}
    </ul>
  );
}
