// Runs first in every preview. The frame's headers are the boundary; this makes ordinary pages work inside it.
import { report, reportFault } from './protocol.ts';
import { standInForForms, standInForLinks, standInForStorage } from './stand-ins.ts';

// For browsers that do not know the Connection-Allowlist header.
for (const name of Object.getOwnPropertyNames(window)) {
  if (/^(?:webkit|moz)?RTC/.test(name)) Reflect.deleteProperty(window, name);
}

standInForStorage();
standInForForms();
standInForLinks();

addEventListener('error', (event) => {
  event.preventDefault();
  if (event.message.startsWith('ResizeObserver loop')) return;
  reportFault(event.error ?? event.message, event.filename === 'about:srcdoc' ? ` (line ${event.lineno})` : '');
});
addEventListener('unhandledrejection', (event) => {
  event.preventDefault();
  reportFault(event.reason);
});
addEventListener('securitypolicyviolation', ({ blockedURI }) => {
  // The app supplies its own Tailwind in place of a CDN's.
  if (!blockedURI.includes('tailwindcss')) reportFault(`A preview has no network, so ${blockedURI} was not loaded.`);
});
addEventListener('keydown', ({ key }) => key === 'Escape' && report({ kind: 'escape' }));
addEventListener('load', () => report({ kind: 'ready' }));
