import type { Caller } from '../base/caller.ts';
import { fail, ok, type Result } from '../base/failure.ts';
import { describeDuration } from '../base/text.ts';
import type { Counter, QuotaStore } from '../quota/counters.ts';
import { createBreaker } from './breaker.ts';
import { type Limits, type Metered, quotaRow } from './limits.ts';

type Check = (caller: Caller, metered: Metered) => Promise<Result<void>>;

export interface Meter {
  /** Uses one of the caller's quota and one of the shared throttle, or neither. */
  take: Check;
  /** Says what `take` would, and uses nothing. */
  peek: Check;
}

export function createMeter(limits: Limits, store: QuotaStore): Meter {
  const breaker = createBreaker();

  const check =
    (operation: keyof QuotaStore): Check =>
    async (caller, metered) => {
      if (caller.tier === 'owner') return ok(undefined);
      const { name } = metered;
      const row = quotaRow(limits, metered);
      const key = `${name} ${caller.quotaKey ?? caller.id}`;
      const quota: Counter = { key, limit: row[caller.tier], windowMs: limits.windowMs };
      const throttle: Counter = { key: name, limit: row.throttle, windowMs: 60_000 };

      const full = await breaker(() => store[operation]([quota, throttle]));
      if (!full.ok) return full;
      if (!full.value) return ok(undefined);

      const { counter, resetAt } = full.value;
      const cause =
        counter === quota
          ? `Your quota for ${name} (${quota.limit} in ${describeDuration(quota.windowMs)}) is used up.`
          : `${name} is busy: all callers together may use it ${throttle.limit} times a minute.`;
      return fail('rate_limit', `${cause} Try again in ${describeDuration(Math.max(1000, resetAt - Date.now()))}.`, {
        quota: { limit: counter.limit, remaining: 0, resetAt },
      });
    };

  return { take: check('take'), peek: check('peek') };
}
