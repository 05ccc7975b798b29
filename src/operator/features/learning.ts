import type { FeatureFactory } from '../features.ts';

export const learningFeatures: FeatureFactory[] = [];
