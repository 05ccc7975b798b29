// Installs the chart into a real cluster, investigates a fault there, upgrades, uninstalls, and cleans up.
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import type { Investigation } from '../src/api/investigation.ts';
import { findBinaries } from './cluster/binaries.ts';
import { CHART } from './cluster/release.ts';
import { run, until } from './cluster/run.ts';

const RELEASE = 'inquest-e2e';
const TENANT = 'inquest-e2e-app';

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

const { context, image } = parseArgs({ options: { context: { type: 'string' }, image: { type: 'string' } } }).values;
const [, repository, tag] = /^(.+):([^:/]+)$/.exec(image ?? '') ?? [];
if (!context || !tag) refuse('Usage: npm run test:e2e -- --context CURRENT_CONTEXT --image REPOSITORY:TAG');

const binaries = await findBinaries(['kubectl', 'helm']);
const kubectl = (command: string, input?: object): Promise<string> =>
  run(binaries.kubectl, ['--context', context, ...command.split(' ')], { input: JSON.stringify(input) });
const helm = (...args: string[]): Promise<string> =>
  run(binaries.helm, [...args, '--kube-context', context, '--namespace', RELEASE, '--wait', '--timeout=2m']);

const current = (await run(binaries.kubectl, ['config', 'current-context'])).trim();
if (current !== context) refuse(`The current context is ${current}, not ${context}.`);
const taken = await kubectl(
  `get --ignore-not-found -o name crd/investigations.inquest.dev ns/inquest-readers ns/${RELEASE} ns/${TENANT}`,
);
if (taken) refuse(`This test removes what it installs, so it needs a cluster without:\n${taken}`);

const brokenPod = {
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'web' },
  spec: { containers: [{ name: 'web', image, envFrom: [{ configMapRef: { name: 'web-settings' } }] }] },
};
const question = {
  apiVersion: 'inquest.dev/v1alpha1',
  kind: 'Investigation',
  metadata: { name: 'web' },
  spec: { symptom: 'web does not start' },
};

try {
  await kubectl(`create namespace ${RELEASE}`);
  await kubectl(`label namespace ${RELEASE} pod-security.kubernetes.io/enforce=restricted`);
  await helm('install', RELEASE, CHART, '--set-string', `image.repository=${repository},image.tag=${tag}`);
  console.log('Installed.');

  await kubectl(`create namespace ${TENANT}`);
  await kubectl(`-n ${TENANT} wait --for=create serviceaccount/default`);
  await kubectl(`-n ${TENANT} create -f -`, brokenPod);
  await until('the fault', async () => (await kubectl(`-n ${TENANT} get pod web`)).includes('ConfigError'));
  await kubectl(`-n ${TENANT} create -f -`, question);
  await kubectl(`-n ${TENANT} wait --for=condition=Complete investigation/web`);
  const read = async (): Promise<Investigation> => JSON.parse(await kubectl(`-n ${TENANT} get inv web -o json`));
  const { status } = await read();
  assert.equal(status?.outcome, 'Diagnosed', status?.summary);
  assert.match(status.rootCause?.statement ?? '', /web-settings/);
  assert.equal(status.review?.verdict, 'Supported');
  console.log(`Diagnosed: ${status.rootCause?.statement}`);

  await helm('upgrade', RELEASE, CHART, '--reuse-values', '--set', 'logLevel=debug');
  await helm('uninstall', RELEASE);
  assert.deepEqual((await read()).status, status);
  console.log('The Investigation came through an upgrade and an uninstall unchanged.');
} finally {
  await helm('uninstall', RELEASE, '--ignore-not-found');
  await kubectl(`delete --ignore-not-found namespace ${TENANT} ${RELEASE} inquest-readers`);
  await kubectl('delete --ignore-not-found -f crds');
  await kubectl(`delete --ignore-not-found clusterrole ${RELEASE}-reader`);
}
