import type library from 'mermaid';
import { reportFault } from './protocol.ts';

/** The package's own browser build, which runs before this. */
declare const mermaid: typeof library;

mermaid.initialize({ startOnLoad: false, securityLevel: 'strict', theme: postern.dark ? 'dark' : 'neutral' });
mermaid.render('diagram', postern.content).then(({ svg }) => {
  document.body.innerHTML = svg;
}, reportFault);
