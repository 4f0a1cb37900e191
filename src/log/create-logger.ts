import { pino } from 'pino';
import type { Logger } from '../base/logger.ts';
import { mask } from './mask.ts';

export interface LoggerOptions {
  level: string;
  destination: { write(line: string): unknown };
  /** Values from the settings that must never be written. */
  secrets: readonly string[];
}

/** JSON lines, with every field masked. */
export function createLogger({ level, destination, secrets }: LoggerOptions): Logger {
  return pino(
    {
      level,
      base: null,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: {
        level: (label) => ({ level: label }),
        log: ({ requestId, ...fields }) => ({ requestId, ...(mask(fields, secrets) as object) }),
      },
    },
    destination,
  );
}
