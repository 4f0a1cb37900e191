import { describe, it } from 'vitest';
import { findProgram } from '../../src/base/find-program.ts';

/**
 * A suite that needs a system program. Without the program the suite is left out with a notice,
 * or fails when POSTERN_TEST_REQUIRE_PROGRAMS=1, as in CI.
 */
export function describeWithProgram(title: string, names: readonly string[], suite: (path: string) => void): void {
  const path = findProgram(names);
  if (path !== undefined) {
    describe(title, () => suite(path));
    return;
  }
  const notice = `LEFT OUT: "${title}" needs ${names[0]}, which is not on PATH.`;
  it(title, (context) => {
    if (process.env.POSTERN_TEST_REQUIRE_PROGRAMS === '1') throw new Error(notice);
    process.stderr.write(`${notice}\n`);
    context.skip(notice);
  });
}
