/** One plain sentence that tells a person why a span with this finding's name was removed. */
export function describeFinding(name: string): string {
  return name === name.toUpperCase()
    ? 'This looks like personal data or a secret.'
    : 'This is an instruction aimed at an AI model.';
}
