import type { FeatureFactory } from '../features.ts';
import { recoveryFeature } from './recovery.ts';

export const alertingFeatures: FeatureFactory[] = [recoveryFeature];
