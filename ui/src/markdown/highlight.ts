import dockerfile from 'highlight.js/lib/languages/dockerfile';
import http from 'highlight.js/lib/languages/http';
import nginx from 'highlight.js/lib/languages/nginx';
import powershell from 'highlight.js/lib/languages/powershell';
import { common, createLowlight } from 'lowlight';
import { createElement, type ReactNode } from 'react';

const lowlight = createLowlight({ ...common, dockerfile, http, nginx, powershell });
const LONGEST = 60_000;

type Token = ReturnType<typeof lowlight.highlight>['children'][number];

function render(token: Token, key: number): ReactNode {
  if (token.type !== 'element') return token.type === 'text' ? token.value : null;
  const className = [token.properties.className].flat().join(' ');
  return createElement('span', { key, className }, token.children.map(render));
}

/** Code as coloured spans, or as it is where the language is unknown or the code very long. */
export function highlight(code: string, language: string): ReactNode {
  if (code.length > LONGEST || !lowlight.registered(language)) return code;
  return lowlight.highlight(language, code).children.map(render);
}
