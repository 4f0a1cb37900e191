import type { Finding, SanitizeResult } from './types.ts';

const RANK: Record<Finding['kind'], number> = { injection: 0, secret: 1, pii: 2 };

/** The text that takes a finding's place. */
export function markerOf({ kind, name }: Finding): string {
  return kind === 'injection' ? `[REDACTED: ${name}]` : `[REDACTED:${name}]`;
}

/** Sorts findings and joins those that overlap. An injection names the joined span before a secret or personal data does. */
export function joinOverlaps(findings: readonly Finding[]): Finding[] {
  const joined: Finding[] = [];
  for (const finding of findings.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (!last || finding.start >= last.end) {
      joined.push(finding);
      continue;
    }
    const { kind, name } = RANK[finding.kind] < RANK[last.kind] ? finding : last;
    joined[joined.length - 1] = { kind, name, start: last.start, end: Math.max(last.end, finding.end) };
  }
  return joined;
}

/** Replaces each finding with its marker. The summary names every finding, also one that another swallowed. */
export function redact(text: string, found: readonly Finding[]): SanitizeResult {
  const findings = joinOverlaps(found);
  let content = '';
  let copied = 0;
  for (const finding of findings) {
    content += text.slice(copied, finding.start) + markerOf(finding);
    copied = finding.end;
  }
  const names = (list: readonly Finding[]) => [...new Set(list.map(({ name }) => name))];
  return {
    content: content + text.slice(copied),
    sanitization: {
      patterns_detected: names(found.filter(({ kind }) => kind === 'injection')),
      pii_types_redacted: names(findings.filter(({ kind }) => kind !== 'injection')),
      content_modified: findings.length > 0,
    },
    findings,
  };
}
