const MARKER = /(\[REDACTED(?::[^\]\n]{1,80})?\])/;

/** Cuts text at the sanitizer's markers. The pieces at odd positions are the markers. */
export const splitAtMarkers = (text: string): string[] => text.split(MARKER);

/** Plain text with the sanitizer's markers highlighted. */
export function MarkedText({ text }: { text: string }) {
  return splitAtMarkers(text).map((piece, index) => (index % 2 ? <mark key={index}>{piece}</mark> : piece));
}
