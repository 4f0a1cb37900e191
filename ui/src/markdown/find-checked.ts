function decoded(url: string): string {
  try {
    return decodeURI(url);
  } catch {
    return url;
  }
}

/**
 * The checked address that a link stands for. Markdown escapes more characters than a URL parser does, so the
 * match ignores escapes. The checked spelling is returned, because a model's choice of escapes could carry data.
 */
export function findChecked(target: string, checked: readonly string[]): string | undefined {
  return checked.find((url) => decoded(url) === decoded(target));
}
