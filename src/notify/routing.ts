import { alertsOf } from '../api/alert.ts';
import { durationMs } from '../api/common.ts';
import type { Delivery, Sink } from '../api/delivery.ts';
import { type Investigation, TRIGGER_LABEL } from '../api/investigation.ts';
import { startOf } from '../intake/firings.ts';
import { hashOf, QUIET } from '../intake/marks.ts';
import type { News } from './cloud-event.ts';

const MAX_NOTES = 20;
const RECOUNT_MS = durationMs('30s');

/** A sink, with the Slack channel or the PagerDuty incident in it. */
export interface Destination {
  sink: Sink;
  to?: string;
}

function isNews({ metadata, spec, status }: Investigation): boolean {
  const automatic = spec.alert !== undefined || metadata.labels?.[TRIGGER_LABEL] !== undefined;
  const ended = status?.phase === 'Complete' || status?.phase === 'Failed';
  return automatic && ended && !spec.archived && metadata.annotations?.[QUIET] !== status.handled?.question;
}

export function destinationsOf(investigation: Investigation, sinks: Sink[]): Destination[] {
  if (!isNews(investigation)) return [];
  const { namespace = '' } = investigation.metadata;
  const covers = (name: string): boolean =>
    name.endsWith('*') ? namespace.startsWith(name.slice(0, -1)) : name === namespace;
  const incidents = alertsOf(investigation.spec)
    .flatMap(({ seal, fingerprint = '' }) => (seal && /^\w+$/.test(fingerprint) ? fingerprint : []))
    .slice(0, MAX_NOTES);
  return sinks
    .filter(({ namespaces }) => namespaces?.some(covers) ?? true)
    .flatMap((sink) => (sink.pagerduty ? incidents.map((to) => ({ sink, to })) : { sink, to: sink.slack?.channel }));
}

/**
 * What there is to tell, as `conclusion.recovery.detail`. Slack's message is edited, so it can follow every detail.
 * The other sinks get a new message each time, and hear only of a conclusion and of a final state of recovery.
 */
export function revisionOf({ status = {} }: Investigation, { slack }: Sink): string {
  const { handled, phase, outcome, review, rootCause, recovery, alerts } = status;
  const conclusion = hashOf(handled?.question, phase, outcome, review?.verdict, rootCause?.object);
  const final = recovery && !recovery.nextCheckAt ? recovery.state : '';
  return [conclusion, final, slack ? hashOf(alerts, recovery?.state) : ''].join('.');
}

export function typeOf(revision: string, delivered = ''): News['type'] {
  const [[conclusion, recovery], [told]] = [revision.split('.'), delivered.split('.')];
  return conclusion !== told ? 'concluded' : recovery ? 'rechecked' : 'refired';
}

/** Small news waits: a count that keeps changing, and an alert that may only be flapping. Infinity is no news. */
export function heldUntil(investigation: Investigation, revision: string, last: Delivery, coolDown: number): number {
  const [[conclusion, recovery, detail], [told, toldRecovery]] = [
    revision.split('.'),
    last.delivered?.split('.') ?? [],
  ];
  if (conclusion !== told) return 0;
  if (recovery === toldRecovery) return Date.parse(last.at) + RECOUNT_MS;
  if (recovery || detail) return 0;
  // A recovery that is only being checked again is no news.
  if (investigation.status?.recovery) return Number.POSITIVE_INFINITY;
  return Math.max(...alertsOf(investigation.spec).map(startOf)) + coolDown;
}
