import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { SetupError } from './setup-error.ts';

/** JSON as people write it, with comments and trailing commas. Throws a SetupError that gives the line. */
export function parseJsonc(text: string, name: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value ?? {};
  const line = text.slice(0, first.offset).split(/\r\n|\r|\n/).length;
  const problem = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
  throw new SetupError(`${name} is not valid JSON: ${problem.toLowerCase()} on line ${line}.`);
}
