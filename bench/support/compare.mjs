import { percentile } from './processes.mjs';

/**
 * Runs the cases in turns, so that all meet the same load and the same disk, and prints each beside the first.
 * The first third of the rounds is warm-up. CPU is this process's alone.
 * @param {number} rounds
 * @param {Record<string, (round: number) => unknown>} cases
 */
export async function compare(rounds, cases) {
  const results = Object.entries(cases).map(([name, run]) => ({
    name,
    run,
    times: /** @type {number[]} */ ([]),
    cpu: 0,
  }));
  for (let round = 0; round < rounds; round++) {
    for (const result of results) {
      const [cpu, started] = [process.cpuUsage(), performance.now()];
      await result.run(round);
      const [elapsed, { user, system }] = [performance.now() - started, process.cpuUsage(cpu)];
      if (round < rounds / 3) continue;
      result.times.push(elapsed * 1000);
      result.cpu += user + system;
    }
  }
  const base = percentile(results[0]?.times ?? [], 0.5);
  const rows = results.map(({ name, times, cpu }) => [
    name,
    {
      'median (µs)': Math.round(percentile(times, 0.5)),
      'times the first': Number((percentile(times, 0.5) / base).toFixed(2)),
      'mean CPU (µs)': Math.round(cpu / times.length),
    },
  ]);
  console.table(Object.fromEntries(rows));
}
