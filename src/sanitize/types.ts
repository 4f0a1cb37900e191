export interface SanitizeOptions {
  /** Redact personal data and secrets. Default: true. */
  pii?: boolean;
  /** Remove instructions aimed at a model. Default: true. */
  injection?: boolean;
}

/** One replaced span. Offsets are UTF-16 code units into the original text. */
export interface Finding {
  kind: 'injection' | 'pii' | 'secret';
  name: string;
  start: number;
  end: number;
}

export interface Sanitization {
  patterns_detected: string[];
  pii_types_redacted: string[];
  content_modified: boolean;
}

export interface SanitizeResult {
  content: string;
  sanitization: Sanitization;
  findings: Finding[];
}
