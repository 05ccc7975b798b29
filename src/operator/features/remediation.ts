import type { FeatureFactory } from '../features.ts';

export const remediationFeatures: FeatureFactory[] = [];
