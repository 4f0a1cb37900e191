import type { Tool } from '../gate/tool.ts';
import type { Settings } from '../settings/schema.ts';
import { attachmentTool } from './attachment.ts';
import { fetchTool } from './fetch.ts';
import { fetchStructuredTool } from './fetch-structured.ts';
import { jobTools } from './jobs.ts';
import { manageMemoryTool } from './manage-memory.ts';
import { memoryTools } from './memory.ts';
import { planTool } from './plan.ts';
import { sanitizeTool } from './sanitize.ts';
import { scanContextTool } from './scan-context.ts';
import { scanLogicTool } from './scan-logic.ts';
import { scanMcpTool } from './scan-mcp.ts';
import { scanSqlTool } from './scan-sql.ts';
import type { AppServices, ToolServices } from './services.ts';

/** The tools that need no account or stored state: what `postern mcp` and `/mcp` serve. */
export function readerTools(settings: Settings, services: ToolServices): Tool[] {
  return [
    fetchTool(settings, services),
    fetchStructuredTool(settings, services),
    scanMcpTool,
    scanSqlTool,
    scanLogicTool,
    scanContextTool,
  ];
}

export function allTools(settings: Settings, services: AppServices): Tool[] {
  return [
    ...readerTools(settings, services),
    sanitizeTool,
    attachmentTool(services),
    planTool,
    ...memoryTools(services),
    manageMemoryTool(services),
    ...jobTools(services),
  ];
}
