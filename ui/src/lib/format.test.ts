import { expect, it } from 'vitest';
import { ageGroup, formatDuration, humanize } from './format.ts';

it('words a duration in the unit that suits it', () => {
  expect([0, 420, 1250, 59_990, 125_000].map(formatDuration)).toEqual([
    '1 ms',
    '420 ms',
    '1.3 s',
    '1 min 0 s',
    '2 min 5 s',
  ]);
});

it('turns a category into words', () => {
  expect(['role_hijacking', 'IP_ADDRESS'].map(humanize)).toEqual(['Role hijacking', 'IP address']);
});

it('groups by calendar day, not by hours passed', () => {
  const now = new Date(2026, 2, 10, 0, 5);
  const dates = [
    now,
    new Date(2026, 2, 9, 23, 55),
    new Date(2026, 2, 8, 23),
    new Date(2026, 1, 20),
    new Date(2025, 11),
  ];
  expect(dates.map((date) => ageGroup(date, now))).toEqual([
    'Today',
    'Yesterday',
    'Previous 7 days',
    'Previous 30 days',
    'December 2025',
  ]);
});
