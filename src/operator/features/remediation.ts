import { entriesOf } from '../../api/journal.ts';
import { type Fix, MAX_ACTIONS } from '../../api/remediation.ts';
import { classifyingFixes } from '../../remediation/fix-stage.ts';
import type { OperatorContext } from '../context.ts';
import type { Feature, Work } from '../feature.ts';
import type { FeatureFactory } from '../features.ts';

const FRESH_MS = 10 * 60_000;

/** The Safe fix that the operator may try now. It comes from the journal, which only the operator writes. */
function dueFix({ investigation, journal }: Work, listed: string[]): Fix | undefined {
  const { metadata, spec, status } = investigation;
  if (!listed.includes(metadata.namespace ?? '') || metadata.name.startsWith('doctor-')) return undefined;
  if (spec.mode === 'Guided' || spec.stop || status?.phase !== 'Complete') return undefined;
  const entry = entriesOf(journal, 'feature').findLast((candidate) => candidate.status?.fix);
  const fix = entry?.status?.fix;
  if (!entry || fix?.class !== 'Safe' || fix.id !== status.fix?.id) return undefined;
  const actions = status.actions ?? [];
  // One that was refused gets another try after a new diagnosis.
  const tried = actions.some(({ fix: id, result, at }) => id === fix.id && (result !== 'Refused' || at >= entry.at));
  return tried || actions.length >= MAX_ACTIONS || Date.now() - Date.parse(entry.at) > FRESH_MS ? undefined : fix;
}

function remediationFeature(context: OperatorContext): Feature {
  return {
    name: 'remediation',
    statusFields: ['actions'],
    ports: classifyingFixes,
    async afterRun(work): Promise<undefined> {
      const { spec, status } = work.investigation;
      // Unlike other settings, taking a namespace off the list also holds for work under way.
      const listed = context.config().remediation?.namespaces ?? [];
      if (spec.archived || !(spec.applied || status?.actions || dueFix(work, listed))) return;
      const { Fixing } = await import('./fixing.ts');
      const fixing = new Fixing(context, work);
      await fixing.closeInterrupted();
      await fixing.takeUpApplied();
      const due = dueFix(work, listed);
      if (due) await fixing.applyUnasked(due);
      await fixing.followUp();
    },
  };
}

export const remediationFeatures: FeatureFactory[] = [remediationFeature];
