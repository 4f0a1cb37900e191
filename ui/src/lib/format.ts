const DAY_MS = 86_400_000;

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.max(1, Math.round(ms))} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

/** `role_hijacking` and `CREDIT_CARD` become "Role hijacking" and "Credit card". */
export function humanize(name: string): string {
  const words = name
    .toLowerCase()
    .replace(/[_.-]+/g, ' ')
    .replace(/\b(api|aws|css|dns|html|iban|ip|jwt|mcp|sql|ssn|tls|uri|url)\b/g, (word) => word.toUpperCase());
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** The heading under which a list files something from `date`, by the local calendar. */
export function ageGroup(date: Date, now: Date): string {
  const midnight = (day: Date) => new Date(day).setHours(0, 0, 0, 0);
  const days = Math.round((midnight(now) - midnight(date)) / DAY_MS);
  if (days <= 0) return 'Today';
  if (days === 1) return 'Yesterday';
  if (days <= 7) return 'Previous 7 days';
  if (days <= 30) return 'Previous 30 days';
  return date.toLocaleDateString('en', { month: 'long', year: 'numeric' });
}

/** The URL, if it is an absolute web address. */
export function webUrl(text: unknown): URL | undefined {
  return typeof text === 'string' && /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
}

const UNITS = [
  ['day', DAY_MS],
  ['hour', 3_600_000],
  ['minute', 60_000],
  ['second', 1000],
] as const;

/** "in 5 minutes", "2 days ago". */
export function formatRelative(time: string | number, now: number): string {
  const ms = new Date(time).getTime() - now;
  const [unit, size] = UNITS.find(([, size]) => Math.abs(ms) >= size * 0.99) ?? UNITS[3];
  return new Intl.RelativeTimeFormat('en', { numeric: 'auto' }).format(Math.round(ms / size), unit);
}

export function formatDateTime(time: string | number, options: Intl.DateTimeFormatOptions = {}): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short', ...options });
}

/** The items under their headings, in order of first appearance. */
export function groupBy<T>(items: readonly T[], headingOf: (item: T) => string): [string, T[]][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const heading = headingOf(item);
    groups.set(heading, [...(groups.get(heading) ?? []), item]);
  }
  return [...groups];
}
