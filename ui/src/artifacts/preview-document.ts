import tailwindUrl from '@tailwindcss/browser?url';
import mermaidLibraryUrl from 'mermaid/dist/mermaid.min.js?url';
// `?worker` makes Vite bundle each as one classic script of its own. None of them runs as a worker.
import mermaidUrl from '../../sandbox/mermaid.ts?worker&url';
import preludeUrl from '../../sandbox/prelude.ts?worker&url';
import type { Payload } from '../../sandbox/protocol.ts';
import reactUrl from '../../sandbox/react.ts?worker&url';
import svgUrl from '../../sandbox/svg.ts?worker&url';
import { request } from '../lib/api.ts';

export type FramedType = 'react' | 'html' | 'svg' | 'mermaid';

const CENTRED =
  'body { display: grid; place-items: center; box-sizing: border-box; min-height: 100vh; margin: 0; padding: 20px }';
const FITTED = 'body > svg[viewBox] { width: 100%; height: calc(100vh - 40px) }';

const literal = (value: unknown): string => JSON.stringify(value).replaceAll('<', '\\u003c');

/** Each stays on one line, so that an error in an HTML artifact has its own line number. */
async function inline(...urls: string[]): Promise<string> {
  const texts = await Promise.all(urls.map(async (url) => (await request(url)).text()));
  return texts.map((text) => `<script>(0,eval)(${literal(text)})</script>`).join('');
}

const BODIES: Record<FramedType, (payload: Payload) => Promise<string>> = {
  react: async () => `<body><div id="root"></div>${await inline(tailwindUrl, reactUrl)}`,
  html: async ({ content }) => (content.includes('tailwindcss') ? await inline(tailwindUrl) : '') + content,
  svg: async () => `<style>${CENTRED} ${FITTED}</style><body>${await inline(svgUrl)}`,
  async mermaid({ dark }) {
    const theme = dark ? ':root { color-scheme: dark; background: #1f2322 }' : '';
    return `<style>${CENTRED} ${theme}</style><body>${await inline(mermaidLibraryUrl, mermaidUrl)}`;
  },
};

/** The whole page of a preview. Its frame can load nothing, so the libraries that it needs are written into it. */
export async function previewDocument(type: FramedType, payload: Payload): Promise<string> {
  const [prelude, body] = await Promise.all([inline(preludeUrl), BODIES[type](payload)]);
  return `<!doctype html><script>postern=${literal(payload)}</script>${prelude}${body}`;
}
