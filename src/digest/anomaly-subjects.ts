import { append } from './inventory.ts';
import type { Facts } from './schema/facts.ts';
import type { Measured } from './signal-class.ts';
import type { SignalReading } from './signal-reading.ts';

function subjectOf({ kind, name }: Measured, { workloads, services }: Facts): string | undefined {
  if (kind === 'Node') {
    // Only nodes that bear on this namespace are spoken of.
    const ref = `Node/${name}`;
    return workloads.some(({ nodes }) => nodes.includes(ref)) ? ref : undefined;
  }
  if (kind === 'Pod') {
    // By name, since the pod may be gone.
    const owners = workloads.filter((workload) => name === workload.name || name.startsWith(`${workload.name}-`));
    return owners.sort((a, b) => b.name.length - a.name.length)[0]?.ref;
  }
  // OpenTelemetry's job label is `namespace/name`.
  const bare = name.slice(name.lastIndexOf('/') + 1);
  return (
    workloads.find((workload) => workload.name === bare)?.ref ??
    services.find((service) => service.name === bare)?.backends[0]
  );
}

/** The readings of each workload and node. Those of anything else are left out. */
export function readingsBySubject(readings: SignalReading[], facts: Facts): Map<string, SignalReading[]> {
  const bySubject = new Map<string, SignalReading[]>();
  for (const reading of readings) {
    const ref = subjectOf(reading.of, facts);
    if (ref) append(bySubject, ref, reading);
  }
  return bySubject;
}
