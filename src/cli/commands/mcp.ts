import type { Command } from 'commander';
import type { Run } from '../terminal.ts';

export function addMcp(program: Command, run: Run): void {
  program
    .command('mcp')
    .description('serve the safe web reader to an MCP client on stdio; needs no model or account')
    .addHelpText('after', '\nExample:\n  claude mcp add postern -- postern mcp')
    .action(() => run(async (terminal) => (await import('../serve-mcp.ts')).serveMcp(terminal)));
}
