import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { Kysely } from 'kysely';
import { codeOf, messageOf, SetupError } from '../base/setup-error.ts';
import type { Database } from './database.ts';
import { migrate } from './migrate.ts';
import { sqliteDialect } from './sqlite.ts';

export const DATABASE_FILE = 'postern.db';

/** Makes the file before SQLite does, so that only its owner can read it. */
function createPrivateFile(path: string): void {
  try {
    closeSync(openSync(path, 'wx', 0o600));
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
}

/** Opens the database in the data folder, making and migrating it as needed. */
export async function openDatabase(dataDir: string): Promise<Database> {
  const path = join(dataDir, DATABASE_FILE);
  const db: Database = new Kysely({ dialect: sqliteDialect(path) });
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    createPrivateFile(path);
    await migrate(db);
    return db;
  } catch (cause) {
    await db.destroy().catch(() => {});
    if (cause instanceof SetupError) throw cause;
    throw new SetupError(`Cannot open the database ${path}: ${messageOf(cause)}. Check POSTERN_DATA_DIR.`, { cause });
  }
}
