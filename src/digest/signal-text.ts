import type { Signals } from './signal-gather.ts';

/** The text of the metrics record: what changed first. It holds every reading's `line`. */
export function signalsText({ readings, firing, unread }: Signals): string {
  const lines = [
    ...unread.map(({ failure, message }) => `${failure}: ${message}`),
    ...(firing.length > 0 ? [`Firing alerts: ${firing.join(', ')}`] : []),
    ...readings.toSorted((a, b) => Number(b.changed) - Number(a.changed)).map(({ line }) => line),
  ];
  return lines.length > 0 ? lines.join('\n') : 'No series of a known signal was found.';
}
