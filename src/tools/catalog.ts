import type { Tool } from '../gate/tool.ts';
import type { Settings } from '../settings/schema.ts';
import { attachmentTool } from './attachment.ts';
import { generateArtifactTool } from './generate-artifact.ts';
import { generateImageTool } from './generate-image.ts';
import { jobTools } from './jobs.ts';
import { manageMemoryTool } from './manage-memory.ts';
import { memoryTools } from './memory.ts';
import { planTool } from './plan.ts';
import { probeTools } from './probes/index.ts';
import { readerTools } from './readers.ts';
import { reviewTools } from './review/index.ts';
import { sanitizeTool } from './sanitize.ts';
import { searchTool } from './search.ts';
import type { AppServices } from './services.ts';

export function allTools(settings: Settings, services: AppServices): Tool[] {
  return [
    ...readerTools(settings, services),
    sanitizeTool,
    attachmentTool(settings.limits, services),
    planTool,
    ...probeTools(settings),
    ...reviewTools(settings),
    generateArtifactTool(services),
    searchTool(services),
    generateImageTool(settings, services),
    ...memoryTools(services),
    manageMemoryTool(services),
    ...jobTools(services),
  ];
}
