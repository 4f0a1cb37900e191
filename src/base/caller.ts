/** From the least to the most trusted. */
export const TIERS = ['guest', 'free', 'premium', 'owner'] as const;
export type Tier = (typeof TIERS)[number];

export interface Caller {
  id: string;
  tier: Tier;
  /** What quotas are counted against, where that is not `id`: a guest's address. */
  quotaKey?: string;
  /** The login or token that was presented. It is checked again before every tool call. */
  credentialId?: string;
  /** Set for the kind of token that is handed to an agent: it cannot approve, grant or change settings. */
  toolsOnly?: boolean;
}

/** Whoever runs the CLI or a stdio server can read the data folder, and so is the owner. */
export const OWNER: Caller = Object.freeze({ id: 'owner', tier: 'owner' });

export function tierAtLeast(tier: Tier, lowest: Tier): boolean {
  return TIERS.indexOf(tier) >= TIERS.indexOf(lowest);
}
