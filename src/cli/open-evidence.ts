import type { Bundle } from '../evidence/bundle.ts';
import { ReadError } from '../evidence/source.ts';
import { KINDS } from '../kube/kinds.ts';
import { connect, type KubeFlags } from './flags.ts';

/** A live namespace, read with the user's own rights. */
export async function openLive(flags: KubeFlags): Promise<Bundle> {
  const [{ client, namespace }, { clusterSource }] = await Promise.all([
    connect(flags),
    import('../evidence/cluster-source.ts'),
  ]);
  const source = clusterSource({ namespace, reader: client, clusterReader: client });
  // Lists in a misspelled namespace succeed, and are empty.
  await source.get(KINDS.Namespace, namespace, { signal: new AbortController().signal }).catch((error: unknown) => {
    if (!(error instanceof ReadError) || error.failure !== 'permission_denied') throw error;
  });
  return { source };
}
