import { join } from 'node:path';
import type { V1ClusterRole, V1Deployment } from '@kubernetes/client-node';
import { parseAllDocuments } from 'yaml';
import type { KubeObject, Typed } from '../../src/kube/objects.ts';
import type { Cluster } from './cluster.ts';
import type { Identity } from './identity.ts';
import { ROOT, run, until } from './run.ts';

export const CHART = join(ROOT, 'charts', 'inquest');

export interface ChartValues {
  namespaces?: string[];
  [value: string]: unknown;
}

export interface Release {
  cluster: Cluster;
  namespace: string;
  /** The operator's ServiceAccount. */
  operator: Identity;
  /** What the chart's Deployment would give the operator. */
  env: Record<string, string>;
}

/** The chart's manifests, for a release in a namespace of the same name. */
export async function renderChart(helm: string, name: string, values: ChartValues): Promise<KubeObject[]> {
  const args = ['template', name, CHART, '--namespace', name, '--kube-version', '1.30.0', '--values', '-'];
  const manifests = await run(helm, args, { input: JSON.stringify(values) });
  return parseAllDocuments(manifests).flatMap((document) => document.toJS() ?? []);
}

/** Applies the rendered chart, and waits until its CRDs and roles are in effect. No pod runs: see `startOperator`. */
export async function installRelease(cluster: Cluster, name: string, values: ChartValues = {}): Promise<Release> {
  const [objects] = await Promise.all([
    renderChart(cluster.address.binaries.helm, name, values),
    ...[name, ...(values.namespaces ?? [])].map((namespace) => cluster.namespace(namespace)),
  ]);
  await cluster.admin.apply(...objects);
  const crds = objects.filter(({ kind }) => kind === 'CustomResourceDefinition');
  if (crds.length > 0) await cluster.admin.kubectl(['wait', '--for=condition=Established', 'crd', '--all']);

  const deployment = objects.find(({ kind }) => kind === 'Deployment') as Typed<V1Deployment>;
  const variables = deployment.spec?.template.spec?.containers[0]?.env ?? [];
  const env = Object.fromEntries(variables.map(({ name, value }) => [name, value ?? '']));
  const readerRole = `/apis/rbac.authorization.k8s.io/v1/clusterroles/${env.INQUEST_READER_ROLE}`;
  await until('role aggregation', async () => {
    const { rules } = await cluster.admin.call<V1ClusterRole>('GET', readerRole);
    return rules?.some(({ resources }) => resources?.includes('rolebindings'));
  });
  return { cluster, namespace: name, env, operator: await cluster.serviceAccount(name, deployment.metadata.name) };
}
