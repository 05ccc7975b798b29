// Investigates a recorded incident on a throwaway cluster, with the built operator and the chart's own RBAC.

import { spawnSync } from 'node:child_process';
import { MissingBinaries } from './cluster/binaries.ts';
import { type ControlPlane, startControlPlane } from './cluster/control-plane.ts';
import { PROGRAM, spawnOperator } from './cluster/operator-process.ts';
import { loadRecording } from './cluster/recording.ts';
import { installRelease } from './cluster/release.ts';

const INCIDENT = 'examples/incident';
const EXIT_DIAGNOSED = 1;

async function onCluster({ cluster }: ControlPlane): Promise<void> {
  const release = await installRelease(cluster, 'inquest');
  const namespace = await loadRecording(cluster, INCIDENT);
  const operator = await spawnOperator(release);
  try {
    const person = await cluster.person('edit', namespace);
    for (const command of [
      'get pods',
      'apply -f examples/investigation.yaml',
      'wait --for=condition=Complete investigation/storefront-500s',
      'get investigations',
      'get investigation storefront-500s -o jsonpath={.status.summary}',
    ]) {
      console.log(`\n$ kubectl -n ${namespace} ${command}`);
      console.log((await person.kubectl(['-n', namespace, ...command.split(' ')])).trimEnd());
    }
  } finally {
    await operator.stop();
  }
}

function offline(): void {
  console.log(`\n$ inquest analyze ${INCIDENT}`);
  const { status } = spawnSync(process.execPath, [PROGRAM, 'analyze', INCIDENT], { stdio: 'inherit' });
  if (status !== EXIT_DIAGNOSED) process.exitCode = 1;
}

// Exiting runs the handlers that stop the servers.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(130));

try {
  const plane = await startControlPlane();
  console.log('Started a throwaway etcd, kube-apiserver and kube-controller-manager. Loading a recorded incident.');
  await onCluster(plane).finally(() => plane.stop());
} catch (error) {
  if (!(error instanceof MissingBinaries)) throw error;
  console.log(error.message);
  offline();
}
