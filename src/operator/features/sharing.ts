import type { FeatureFactory } from '../features.ts';

export const sharingFeatures: FeatureFactory[] = [];
