import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { SetupError } from '../../base/setup-error.ts';
import { readSettings } from '../open.ts';
import { formatTable } from '../output.ts';
import type { ExitCode, Run, Terminal } from '../terminal.ts';

async function copy(terminal: Terminal): Promise<ExitCode> {
  const { DATABASE_FILE, describePlace, openDatabase } = await import('../../store/open-database.ts');
  const { copyToPostgres } = await import('../../store/copy-database.ts');
  const { dataDir, databaseUrl } = await readSettings(terminal);
  if (databaseUrl === undefined) throw new SetupError('Set POSTERN_DATABASE_URL to the PostgreSQL database to fill.');
  if (!existsSync(join(dataDir, DATABASE_FILE))) {
    throw new SetupError(`There is no ${DATABASE_FILE} in ${dataDir}. Check POSTERN_DATA_DIR.`);
  }
  const source = await openDatabase({ dataDir });
  try {
    const target = await openDatabase({ dataDir, databaseUrl });
    const counts = await copyToPostgres(source, target).finally(() => target.destroy());
    const rows = Object.entries(counts).map(([table, count]) => [table, String(count)]);
    terminal.stdout.write(
      `${formatTable([['TABLE', 'ROWS'], ...rows])}\nCopied to ${describePlace({ dataDir, databaseUrl })}.\n`,
    );
    return 0;
  } finally {
    await source.destroy();
  }
}

export function addCopyToPostgres(program: Command, run: Run): void {
  program
    .command('copy-to-postgres')
    .description('copy the SQLite data into the empty database at POSTERN_DATABASE_URL')
    .addHelpText(
      'after',
      '\nStop the server first: what it stores after the copy stays behind. The SQLite file is kept.',
    )
    .action(() => run(copy));
}
