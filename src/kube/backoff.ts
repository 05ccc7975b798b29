import { setTimeout as sleep } from 'node:timers/promises';

/** Doubles with each failure, from 100 ms. The jitter keeps many retries from arriving together. */
export function backoffMs(failures: number, maxMs: number): number {
  return Math.min(maxMs, 100 * 2 ** (failures - 1)) * (0.75 + Math.random() / 4);
}

/** Waits, and returns early once the signal aborts. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => undefined);
}
