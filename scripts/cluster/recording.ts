import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { V1Node, V1Service } from '@kubernetes/client-node';
import { parse } from 'yaml';
import { findKind } from '../../src/kube/kinds.ts';
import type { KubeObject, Typed } from '../../src/kube/objects.ts';
import type { Cluster } from './cluster.ts';

const ETCD_FOLDERS: Record<string, string> = { Service: 'services/specs', Ingress: 'ingress', Node: 'minions' };
const TIME = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d/g;
const UID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;
const IP = /\b\d+\.\d+\.\d+\.\d+\b/g;

/**
 * Writes objects straight into etcd, because the API would reset their ages, UIDs and statuses.
 * A Node's address becomes the kubelet stand-in's.
 */
export async function storeObjects(cluster: Cluster, objects: KubeObject[]): Promise<void> {
  for (const object of objects) {
    const kind = findKind(object.kind);
    if (!kind) throw new Error(`Only Kubernetes' own kinds can be stored, not ${object.kind}.`);
    const { resourceVersion: _resourceVersion, ...metadata } = object.metadata;
    const stored = { ...object, metadata: { uid: randomUUID(), ...metadata } };
    if (object.kind === 'Node') {
      const addresses = [{ type: 'InternalIP', address: '127.0.0.1' }];
      const daemonEndpoints = { kubeletEndpoint: { Port: cluster.address.kubeletPort } };
      Object.assign(stored, { status: { ...(object as Typed<V1Node>).status, addresses, daemonEndpoints } });
    }
    const key = ['/registry', ETCD_FOLDERS[kind.kind] ?? kind.plural, metadata.namespace, metadata.name];
    const value = Buffer.from(JSON.stringify(stored)).toString('base64');
    const body = JSON.stringify({ key: btoa(key.filter(Boolean).join('/')), value });
    const response = await fetch(`${cluster.address.etcd}/v3/kv/put`, { method: 'POST', body });
    const answer = await response.text();
    if (!response.ok) throw new Error(`etcd refused ${object.kind} ${metadata.name}: ${answer}`);
  }
}

/** The API server must allocate each ClusterIP itself, or it reports the Service as broken. Maps recorded to new. */
async function allocateAddresses(cluster: Cluster, namespace: string, all: KubeObject[]): Promise<Map<string, string>> {
  const addresses = new Map<string, string>();
  for (const { metadata, spec } of all.filter(({ kind }) => kind === 'Service') as Typed<V1Service>[]) {
    if (!spec?.clusterIP || spec.clusterIP === 'None') continue;
    const created = await cluster.admin.call<V1Service>('POST', `/api/v1/namespaces/${namespace}/services`, {
      metadata: { name: metadata.name },
      spec: { ports: [{ port: 1 }] },
    });
    addresses.set(spec.clusterIP, created.spec?.clusterIP ?? '');
  }
  return addresses;
}

/**
 * Loads a bundle folder (bundle.yaml, Lists in *.json, logs/) into a new namespace, with every time moved so that
 * it was captured just now. Gives the namespace.
 */
export async function loadRecording(cluster: Cluster, folder: string, into?: string): Promise<string> {
  const read = (...path: string[]): string => readFileSync(join(folder, ...path), 'utf8');
  const bundle: { namespace: string; capturedAt: string } = parse(read('bundle.yaml'));
  const namespace = await cluster.namespace(into ?? bundle.namespace);
  const objects = readdirSync(folder)
    .filter((file) => file.endsWith('.json'))
    .flatMap((file): KubeObject[] => JSON.parse(read(file)).items)
    .filter(({ kind }) => kind !== 'Namespace');

  const addresses = await allocateAddresses(cluster, namespace, objects);
  const shift = Date.now() - Date.parse(bundle.capturedAt);
  const uidPrefix = randomUUID().slice(0, 8);
  const move = (text: string): string =>
    text
      .replace(new RegExp(`(?<![\\w-])${bundle.namespace}(?![\\w-])`, 'g'), namespace)
      .replace(UID, (uid) => uidPrefix + uid.slice(8))
      .replace(IP, (address) => addresses.get(address) ?? address)
      .replace(TIME, (time) =>
        time < '1971' ? time : new Date(Date.parse(`${time}Z`) + shift).toISOString().slice(0, 19),
      );

  // Owners first, or the garbage collector takes their dependents for orphans.
  const owners = new Map(objects.map(({ metadata }) => [metadata.uid, metadata.ownerReferences?.[0]?.uid]));
  const depth = (uid?: string): number => (uid ? 1 + depth(owners.get(uid)) : 0);
  objects.sort((a, b) => depth(a.metadata.uid) - depth(b.metadata.uid));
  await storeObjects(cluster, JSON.parse(move(JSON.stringify(objects))));

  const logs = join('logs', bundle.namespace);
  if (!existsSync(join(folder, logs))) return namespace;
  for (const path of readdirSync(join(folder, logs), { recursive: true, encoding: 'utf8' })) {
    const [pod = '', file] = path.split(sep);
    if (file) cluster.writeLog(namespace, pod, file, move(read(logs, path)));
  }
  return namespace;
}
