import type { Logger } from '../base/logger.ts';
import { LEASE_MS } from '../jobs/claims.ts';
import { type JobNews, type JobParts, runJob } from './run-job.ts';

export interface Scheduler {
  /** Starts looking for due jobs. Only a server does. */
  start(): void;
  /** Starts what is due now, and resolves when those runs have ended. */
  runDue(): Promise<void>;
  /** Returns the function that stops listening. */
  listen(listener: (news: JobNews) => void): () => void;
  /** Starts no more runs. Resolves once those under way have ended, which closing the agent brings about. */
  stop(): Promise<void>;
}

const TICK_MS = 1000;
const MAX_RUNNING = 8;

export function createScheduler(parts: JobParts, logger: Logger): Scheduler {
  const running = new Map<string, Promise<void>>();
  const listeners = new Set<(news: JobNews) => void>();
  let timer: NodeJS.Timeout | undefined;
  let ticking: Promise<unknown> | undefined;
  let stopped = false;
  let renewedAt = 0;

  function tell(news: JobNews): void {
    for (const listener of listeners) listener(news);
  }

  async function startDue(): Promise<Promise<void>[]> {
    if (Date.now() - renewedAt > LEASE_MS / 3) {
      await parts.claims.renew([...running.keys()]);
      renewedAt = Date.now();
    }
    const due = await parts.claims.takeDue(MAX_RUNNING - running.size);
    return due.map((claim) => {
      const run = (stopped ? parts.claims.update(claim.runId, { status: 'interrupted' }) : runJob(parts, claim, tell))
        .catch((cause) => logger.error({ runId: claim.runId, cause }, 'a job could not be run'))
        .finally(() => running.delete(claim.runId));
      running.set(claim.runId, run);
      return run;
    });
  }

  function tick(): void {
    ticking ??= startDue()
      .catch((cause) => logger.warn({ cause }, 'due jobs could not be read'))
      .finally(() => {
        ticking = undefined;
      });
  }

  return {
    start() {
      timer ??= setInterval(tick, TICK_MS);
    },
    runDue: async () => void (await Promise.all(await startDue())),
    listen(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    async stop() {
      stopped = true;
      clearInterval(timer);
      await ticking;
      await Promise.all(running.values());
    },
  };
}
