import { onTestFinished } from 'vitest';
import { alertConfig, TOKEN } from '../../scripts/bench/alert-traffic.ts';
import { cluster, investigationsPath, startOperator, until } from './cluster.ts';
import { latest, settled } from './operator-harness.ts';
import { API_KEY, scriptedModel } from './scripted-model.ts';
import { PRICES } from './scripted-model-run.ts';

/** An operator for one test, which tells `sink`. Under one name, a restarted one takes its lease back at once. */
export async function alertingOperator(release, sink, config = {}, env = {}) {
  const INQUEST_CONFIG = JSON.stringify({ ...alertConfig(sink), ...config });
  const operator = await startOperator(release, { POD_NAME: 'alerting', INQUEST_CONFIG, ...env });
  onTestFinished(() => operator.stop());
  return operator;
}

/** A scripted model, with the settings that use it. */
export async function modelFor(release, script) {
  const model = await scriptedModel(script);
  const metadata = { name: 'model', namespace: release.namespace };
  await cluster.admin.apply({ apiVersion: 'v1', kind: 'Secret', metadata, stringData: { apiKey: API_KEY } });
  return {
    model,
    config: { model: { name: 'main', baseUrl: model.url, apiKeySecret: { name: 'model' }, prices: PRICES } },
  };
}

export function postTo({ url }, path, body, headers = { authorization: `Bearer ${TOKEN}` }) {
  return fetch(`${url}/webhooks/${path}`, {
    method: 'POST',
    headers,
    body: typeof body === 'string' ? body : JSON.stringify(body),
  });
}

export async function rows(namespace) {
  return (await cluster.admin.call('GET', investigationsPath(namespace))).items;
}

/** A namespace's Investigations, once there are this many and all have settled. */
export async function settledRows(namespace, count) {
  const found = await until(
    `${count} rows in ${namespace}`,
    () => rows(namespace).then((all) => all.length === count && all),
    20_000,
  );
  return Promise.all(found.map(settled));
}

export function statusWhen(investigation, holds) {
  return until(
    `the status to satisfy ${holds}`,
    () => latest(investigation).then(({ status }) => status && holds(status) && status),
    30_000,
  );
}

export function clear(namespace) {
  return cluster.admin.call('DELETE', investigationsPath(namespace));
}

/** Mends the fault of `brokenNamespace`. */
export async function mend(namespace) {
  const patch = (path, body) => cluster.admin.call('PATCH', path.replace('*', `namespaces/${namespace}`), body);
  await patch('/api/v1/*/services/app-1', { spec: { selector: { app: 'app-1' } } });
  const targetRef = { kind: 'Pod', namespace, name: 'app-1-abc-0' };
  const endpoints = [{ addresses: ['10.101.0.1'], conditions: { ready: true }, targetRef }];
  await patch('/apis/discovery.k8s.io/v1/*/endpointslices/app-1', { endpoints });
  cluster.writeLog(namespace, 'app-0-abc-0', 'app.log', `${new Date().toISOString()} INFO GET /items/1 200 3ms\n`);
}

export const events = (sink) => sink.heard.map(({ body }) => JSON.parse(body));
