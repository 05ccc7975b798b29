import { classifyingFixes } from '../../remediation/fix-stage.ts';
import type { Feature } from '../feature.ts';
import type { FeatureFactory } from '../features.ts';

export const remediationFeatures: FeatureFactory[] = [
  (): Feature => ({ name: 'remediation', ports: classifyingFixes }),
];
