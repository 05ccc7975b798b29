// What an integration test imports. Files run one after another on one cluster, so each uses its own namespaces.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, inject } from 'vitest';
import { Cluster } from '../../scripts/cluster/cluster.ts';
import { buildProgram, PROGRAM, spawnOperator } from '../../scripts/cluster/operator-process.ts';
import { installRelease } from '../../scripts/cluster/release.ts';
import { run, until } from '../../scripts/cluster/run.ts';

export { loadRecording, storeObjects } from '../../scripts/cluster/recording.ts';
export { until };

export const cluster = new Cluster(inject('cluster'));

const operators = [];
afterAll(() => Promise.all(operators.map((operator) => operator.stop())));

/** A release of its own that serves only `values.namespaces`, which it makes. `name` is also its namespace. */
export function install(name, values) {
  return installRelease(cluster, name, { shared: { create: false }, ...values });
}

/** The release `inquest`, which serves every namespace and makes its own bindings. */
export function defaultRelease(values = {}) {
  return install('inquest', values);
}

/** The path of the program, built once a run. */
export async function builtProgram() {
  const mark = join(cluster.address.folder, 'built');
  if (!existsSync(mark)) await buildProgram();
  writeFileSync(mark, '');
  return PROGRAM;
}

/** Runs the built operator as the release's ServiceAccount, until it is stopped or the test file ends. */
export async function startOperator(release, env = {}) {
  const operator = await spawnOperator(release, env, await builtProgram());
  operators.push(operator);
  return operator;
}

/** Runs the built command line as someone, and gives its output. */
export async function inquest(identity, args, env = {}) {
  const base = { KUBECONFIG: identity.kubeconfig, HOME: cluster.address.folder };
  return run(process.execPath, [await builtProgram(), ...args], { env: { ...base, ...env } });
}

export function investigationsPath(namespace, name = '') {
  return `/apis/inquest.dev/v1alpha1/namespaces/${namespace}/investigations${name && `/${name}`}`;
}

/** The Investigation, once its latest generation has ended. */
export function completed(namespace, name) {
  return until(
    `Investigation ${namespace}/${name}`,
    async () => {
      const investigation = await cluster.admin.call('GET', investigationsPath(namespace, name));
      const complete = investigation.status?.conditions?.find(({ type }) => type === 'Complete');
      return (
        complete?.status === 'True' &&
        complete.observedGeneration === investigation.metadata.generation &&
        investigation
      );
    },
    30_000,
  );
}

export function createInvestigation(namespace, spec, identity = cluster.admin) {
  const resource = {
    apiVersion: 'inquest.dev/v1alpha1',
    kind: 'Investigation',
    metadata: { generateName: 'test-' },
    spec,
  };
  return identity.call('POST', investigationsPath(namespace), resource);
}

export async function investigate(namespace, spec, identity = cluster.admin) {
  return completed(namespace, (await createInvestigation(namespace, spec, identity)).metadata.name);
}

async function control(action) {
  const response = await fetch(`${inject('control')}/${action}`, { method: 'POST' });
  if (!response.ok) throw new Error(await response.text());
}

/** Kills the API server, runs `meanwhile`, and starts it again on the same port and data. */
export async function restartApiServer(meanwhile = async () => {}) {
  await control('stop');
  try {
    await meanwhile();
  } finally {
    await control('start');
  }
}
