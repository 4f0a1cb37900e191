import { Image } from 'lucide-react';
import { createContext, type ReactNode, use } from 'react';
import { webUrl } from '../lib/format.ts';

const InsideLink = createContext(false);

/** A link out of Postern. Anything but an absolute web or mail address stays text. */
export function OutsideLink({ href, children }: { href?: string; children?: ReactNode }) {
  const target = href?.startsWith('mailto:') ? href : webUrl(href)?.href;
  if (use(InsideLink) || !target) return children;
  return (
    <a href={target} title={target} target="_blank" rel="noopener noreferrer">
      <InsideLink value={true}>{children}</InsideLink>
    </a>
  );
}

/** Stands in for an image: loading one would tell its host whatever a hijacked model put in the address. */
export function ImageLink({ src, alt }: { src?: unknown; alt?: string }) {
  const url = webUrl(src);
  return (
    <OutsideLink href={url?.href}>
      <span className="image-link">
        <Image />
        {alt || 'Image'}
        {url && ` (${url.host})`}
      </span>
    </OutsideLink>
  );
}
