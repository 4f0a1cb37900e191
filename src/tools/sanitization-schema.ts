import { z } from 'zod';

export const sanitizationSchema = z.object({
  patterns_detected: z.array(z.string()).describe('The kinds of injection found'),
  pii_types_redacted: z.array(z.string()).describe('Types of personal data that were redacted'),
  content_modified: z.boolean(),
});
