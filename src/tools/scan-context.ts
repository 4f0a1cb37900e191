import { z } from 'zod';
import { defineTool, type Tool } from '../gate/tool.ts';
import { MAX_SCANNED_CHARS, riskReportSchema } from './scan-report.ts';

const entry = z.union([
  z.string(),
  z.strictObject({ role: z.enum(['system', 'user', 'assistant', 'tool']), content: z.string() }),
]);
const entryOf = (given: z.output<typeof entry>) =>
  typeof given === 'string' ? { role: 'tool' as const, content: given } : given;
const name = z.string().max(200);

export const scanContextTool: Tool = defineTool({
  name: 'scan_context',
  title: 'Scan a conversation',
  description:
    'Checks a call that is about to be made for an attack split over several results: one plants a value, and a ' +
    'later one asks for its use.',
  effects: [],
  quota: 'reader',
  input: z.strictObject({
    history: z
      .array(entry)
      .max(2000)
      .refine(
        (entries) => entries.reduce((sum, given) => sum + entryOf(given).content.length, 0) <= MAX_SCANNED_CHARS,
        `must hold at most ${MAX_SCANNED_CHARS} characters`,
      )
      .describe("Oldest first. A string is a page or another tool's result"),
    currentTool: z
      .union([name, z.strictObject({ name, arguments: z.record(z.string(), z.unknown()).optional() })])
      .describe("The tool's name, with its arguments if they are known"),
  }),
  output: riskReportSchema,

  async run({ history, currentTool }) {
    const { scanContext } = await import('../scan/context/index.ts');
    return scanContext(history.map(entryOf), typeof currentTool === 'string' ? { name: currentTool } : currentTool);
  },
});
