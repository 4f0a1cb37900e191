/** What the app gives a preview, as the global `postern`. */
export interface Payload {
  content: string;
  dark: boolean;
}

/** What a preview tells the app. The artifact's own code can send these too, so nothing in them is trusted. */
export type Report = { kind: 'ready' } | { kind: 'escape' } | { kind: 'error'; message: string };

declare global {
  var postern: Payload;
}

export function report(message: Report): void {
  parent.postMessage(message, '*');
}

export function reportFault(fault: unknown, where = ''): void {
  report({ kind: 'error', message: `${String(fault)}${where}` });
}
