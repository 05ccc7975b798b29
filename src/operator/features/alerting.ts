import type { FeatureFactory } from '../features.ts';

export const alertingFeatures: FeatureFactory[] = [];
