import { fail, ok, type Result } from '../base/failure.ts';
import type { Vault } from '../vault/vault.ts';

export interface ModelConfig {
  provider: string;
  baseUrl: string;
  model: string;
  key?: string;
  contextTokens?: number;
}

export interface ModelSettings {
  /** The operator's settings name the model, so it cannot be changed here. */
  locked: boolean;
  current(): Promise<Result<ModelConfig | undefined>>;
  /** Fills in the key in use where none is given, but only for the address that it was entered for. */
  withKey<Config extends Omit<ModelConfig, 'model'>>(config: Config): Promise<Config>;
  save(config: ModelConfig): Promise<Result<void>>;
  clear(): Promise<Result<void>>;
}

const NAME = 'model';

export function createModelSettings(vault: Vault, fixed: ModelConfig | undefined): ModelSettings {
  const refuse = () =>
    fail('authorization', 'The model is set by POSTERN_MODEL_URL and POSTERN_MODEL. Change it there and restart.');

  const settings: ModelSettings = {
    locked: fixed !== undefined,
    async current() {
      if (fixed) return ok(fixed);
      const stored = await vault.read(NAME);
      if (!stored.ok) return stored;
      return ok(stored.value === undefined ? undefined : (JSON.parse(stored.value) as ModelConfig));
    },
    async withKey(config) {
      const current = await settings.current();
      const sameAddress = current.ok && current.value?.baseUrl === config.baseUrl;
      return config.key === undefined && sameAddress ? { ...config, key: current.value?.key } : config;
    },
    save: async (config) =>
      fixed ? refuse() : ok(await vault.write(NAME, JSON.stringify(await settings.withKey(config)))),
    clear: async () => (fixed ? refuse() : ok(await vault.remove(NAME))),
  };
  return settings;
}
