import type { LanguageModelV3CallOptions, LanguageModelV3StreamPart } from '@ai-sdk/provider';

export type WireRequest = Pick<LanguageModelV3CallOptions, 'prompt' | 'tools' | 'maxOutputTokens' | 'abortSignal'>;

/** One API format. The prompt holds no reasoning or signature but this model's own. */
export interface Wire {
  open(request: WireRequest): Promise<AsyncIterable<LanguageModelV3StreamPart>>;
  /** Given the body of a refusal: true if it names something that the next request will do differently. */
  adapt(complaint: string): boolean;
}
