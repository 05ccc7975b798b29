import type { OperatorContext } from './context.ts';
import type { Feature } from './feature.ts';

export type FeatureFactory = (context: OperatorContext) => Feature;

/** In the order in which their ports are laid over one another and their `afterRun` steps are called. */
export const FEATURES: FeatureFactory[] = [];
