import { type RawBuilder, sql } from 'kysely';

/** A condition that `column` holds `text`, in which `%` and `_` are plain characters. */
export function contains(column: string, text: string): RawBuilder<boolean> {
  return sql<boolean>`${sql.ref(column)} like ${`%${text.replace(/[!%_]/g, '!$&')}%`} escape '!'`;
}
