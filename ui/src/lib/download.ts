/** Saves what a route of the server sends as an attachment. */
export function downloadUrl(href: string, filename = ''): void {
  Object.assign(document.createElement('a'), { href, download: filename }).click();
}

/** Saves text as a file. Its type is opaque, so that the browser never renders it under Postern's origin. */
export function downloadText(text: string, filename: string): void {
  const url = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  downloadUrl(url, filename);
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
