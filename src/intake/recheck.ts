import type { Investigation } from '../api/investigation.ts';
import type { Recovery } from '../api/recovery.ts';
import type { KubeClient } from '../kube/client.ts';
import { INVESTIGATION } from '../kube/inquest-kinds.ts';

/** Asks the operator to check for recovery, and gives the number of the request. Two made at once are one. */
export async function requestRecheck(client: KubeClient, investigation: Investigation): Promise<number> {
  const { spec, metadata } = investigation;
  if (spec.archived) throw new Error(`${metadata.name} is archived. Set spec.archived to false to go on with it.`);
  const recheck = (spec.recheck ?? 0) + 1;
  await client.patch(INVESTIGATION, investigation, { spec: { recheck } });
  return recheck;
}

/** The answer to a request, once there is one. It is final when it has no `nextCheckAt`. */
export function recoveryFor({ status }: Investigation, request: number): Recovery | undefined {
  return status?.recovery && status.recovery.recheck >= request ? status.recovery : undefined;
}
