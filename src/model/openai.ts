import type { ModelConfig } from '../api/model-config.ts';
import { ModelError, type Provider } from './provider.ts';

export function openaiProvider(_config: ModelConfig, _apiKey: string | undefined): Provider {
  return () => Promise.reject(new ModelError('UnknownModel'));
}
