import * as icons from 'lucide-react';
import * as React from 'react';
import * as jsxRuntime from 'react/jsx-runtime';
import * as ReactDom from 'react-dom';
import * as ReactDomClient from 'react-dom/client';
import * as charts from 'recharts';
import { transform } from 'sucrase';
import { reportFault } from './protocol.ts';

const LIBRARIES = new Map<string, object>([
  ['react', React],
  ['react/jsx-runtime', jsxRuntime],
  ['react-dom', ReactDom],
  ['react-dom/client', ReactDomClient],
  ['lucide-react', icons],
  ['recharts', charts],
]);

/** React's own error for an undefined component does not name it, and so cannot be repaired. */
function load(name: string): object {
  if (name.endsWith('.css')) return {};
  const library = LIBRARIES.get(name);
  if (!library) throw new Error(`"${name}" cannot be imported. Only react, lucide-react and recharts can.`);
  return new Proxy(
    { __esModule: true, default: library, ...library },
    {
      get(exported, key) {
        if (key in exported || typeof key === 'symbol') return Reflect.get(exported, key);
        throw new Error(`"${name}" has no export named ${key}.`);
      },
    },
  );
}

function compile(source: string): unknown {
  const { code } = transform(source, {
    transforms: ['jsx', 'typescript', 'imports'],
    jsxRuntime: 'automatic',
    production: true,
  });
  const exported: Record<string, unknown> = {};
  const run = new Function('require', 'exports', `${code}\n;return typeof App === 'undefined' ? undefined : App;`);
  const app: unknown = run(load, exported);
  return exported.default ?? app ?? Object.values(exported).findLast((value) => typeof value === 'function');
}

// Models often use React and its hooks without importing them.
const hooks = Object.entries(React).filter(([name]) => /^use[A-Z]/.test(name));
Object.assign(window, { React }, Object.fromEntries(hooks));

try {
  const Component = compile(postern.content);
  if (!Component) throw new Error('The artifact must export a component as its default.');
  const root = ReactDomClient.createRoot(document.getElementById('root') ?? document.body, {
    onUncaughtError: (error) => reportFault(error),
  });
  root.render(React.createElement(Component as React.ComponentType));
} catch (error) {
  reportFault(error);
}
