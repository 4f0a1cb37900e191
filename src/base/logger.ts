type LogMethod = (fields: Record<string, unknown>, message: string) => void;

/** The part of a pino logger that Postern uses. */
export interface Logger {
  debug: LogMethod;
  info: LogMethod;
  warn: LogMethod;
  error: LogMethod;
}

export const silentLogger: Logger = { debug() {}, info() {}, warn() {}, error() {} };
