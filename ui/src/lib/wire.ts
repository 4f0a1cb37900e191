export interface Session {
  user: { id: string; name: string; tier: 'owner' | 'premium' | 'free' | 'guest' };
  model: { name: string } | null;
}
export interface ConversationSummary {
  id: string;
  title: string;
  updatedAt: string;
}
export interface ConversationPage {
  items: ConversationSummary[];
  next: string | null;
}
export interface Conversation {
  id: string;
  title: string;
  running: boolean;
  messages: Message[];
}
export interface RemovedCount {
  kind: 'injection' | 'pii' | 'secret';
  name: string;
  hidden: boolean;
  count: number;
}
export interface RemovedSpan extends Omit<RemovedCount, 'count'> {
  text: string;
  reason: string;
}
export interface CallData {
  startedAt: number;
  durationMs?: number;
  removed?: RemovedCount[];
}
export interface ErrorData {
  type: string;
  message: string;
  requestId: string;
  retryable: boolean;
}
export interface Metadata {
  usage?: { inputTokens: number; outputTokens: number };
  status?: 'done' | 'stopped' | 'failed' | 'interrupted';
  budgetExhausted?: boolean;
}
export interface ToolPart {
  type: `tool-${string}`;
  toolCallId: string;
  state: 'input-available' | 'output-available' | 'output-error';
  input: unknown;
  output?: unknown;
  errorText?: string;
}
type DataPart =
  { type: 'data-call'; id: string; data: CallData } | { type: 'data-error'; id?: string; data: ErrorData };
export type Part = { type: 'text' | 'reasoning'; text: string } | { type: 'step-start' } | ToolPart | DataPart;
export interface Message {
  id: string;
  role: 'user' | 'assistant';
  parts: Part[];
  metadata?: Metadata;
}
export type Chunk =
  | { type: 'start'; messageId: string }
  | { type: 'start-step' | 'finish-step' }
  | { type: 'text-start' | 'text-end' | 'reasoning-start' | 'reasoning-end'; id: string }
  | { type: 'text-delta' | 'reasoning-delta'; id: string; delta: string }
  | { type: 'tool-input-available'; toolCallId: string; toolName: string; input: unknown }
  | { type: 'tool-output-available'; toolCallId: string; output: unknown }
  | { type: 'tool-output-error'; toolCallId: string; errorText: string }
  | DataPart
  | { type: 'error'; errorText: string }
  | { type: 'finish'; messageMetadata: Metadata };
export interface ModelSettings {
  current: { provider: string; baseUrl: string; model: string; hasKey: boolean } | null;
  locked: boolean;
  providers: { id: string; label: string; baseUrl: string; needsKey: boolean }[];
}
