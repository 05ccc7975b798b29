import type { FeatureFactory } from '../features.ts';

export const outsideFeatures: FeatureFactory[] = [];
