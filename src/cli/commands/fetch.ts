import { type Command, Option } from 'commander';
import { wholeNumber } from '../input.ts';
import { withApp } from '../open.ts';
import { printResult } from '../output.ts';
import type { ExitCode, Run, Terminal } from '../terminal.ts';

interface Flags {
  format: string;
  timeout?: number;
  json?: boolean;
}

function fetchPage(terminal: Terminal, url: string, { format, timeout, json }: Flags): Promise<ExitCode> {
  return withApp(terminal, async ({ gate }) => {
    const result = await gate.call('fetch', { url, format, timeout_ms: timeout });
    return printResult(terminal, result, { json, format: ({ content }: { content: string }) => `${content}\n` });
  });
}

export function addFetch(program: Command, run: Run): void {
  program
    .command('fetch')
    .description("print a page's main content, without hidden text, injected instructions or personal data")
    .argument('<url>', 'an http or https URL')
    .addOption(new Option('--format <format>', 'how to write it').choices(['markdown', 'text']).default('markdown'))
    .option('--timeout <ms>', 'how long to wait for the page', wholeNumber)
    .option('--json', "print the tool's whole result")
    .addHelpText(
      'after',
      '\nA private or loopback host must be named in POSTERN_ALLOW_HOSTS.\n\nExample:\n  postern fetch https://example.com',
    )
    .action((url: string, flags: Flags) => run((terminal) => fetchPage(terminal, url, flags)));
}
