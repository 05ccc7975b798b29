import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { renderChart } from '../../scripts/cluster/release.ts';
import { cluster, createInvestigation, investigationsPath } from '../support/cluster.ts';

const NAMESPACE = 'validation';
const { admin } = cluster;
const resource = (kind, name, spec) => ({ apiVersion: 'inquest.dev/v1alpha1', kind, metadata: { name }, spec });
const tryCreate = (spec) =>
  admin.request('POST', `${investigationsPath(NAMESPACE)}?dryRun=All`, resource('Investigation', 'tried', spec));

async function editor(spec) {
  const { metadata } = await createInvestigation(NAMESPACE, spec);
  return (patch) => admin.request('PATCH', investigationsPath(NAMESPACE, metadata.name), patch);
}

beforeAll(() => cluster.namespace(NAMESPACE));
afterAll(() => admin.call('DELETE', investigationsPath(NAMESPACE)));

test.each([
  { symptom: 'é'.repeat(4000) },
  { target: { kind: 'deploy', name: 'web' } },
  { alert: { name: 'HighErrorRate' } },
  { notes: 'since the release' },
  { links: ['https://example.com/ticket'] },
])('one subject is enough (%#)', async (spec) => {
  expect((await tryCreate(spec)).status).toBe(201);
});

test.each([undefined, {}, { symptom: '' }, { symptom: ' \n', notes: '' }, { links: [] }, { mode: 'Auto' }])(
  'the spec %j is refused with what to write',
  async (spec) => {
    const { status, body } = await tryCreate(spec);
    expect(status).toBe(422);
    expect(body.message).toContain('set at least one of spec.symptom');
  },
);

test.each([
  [/spec.symptom.*Write at most 4000 characters/, { symptom: 'x'.repeat(4001) }],
  [/spec.notes.*Write at most 16000 characters/, { notes: 'x'.repeat(16_001) }],
  [/spec.links.*at most 20 items/, { links: Array(21).fill('https://example.com') }],
  [/spec.alert.labels.*at most/, { alert: { name: 'a', labels: { ...Array(500).fill('x') } } }],
])('an oversized spec is refused: %s', async (message, spec) => {
  const { status, body } = await tryCreate(spec);
  expect(status).toBe(422);
  expect(body.message).toMatch(message);
  expect(body.message.length).toBeLessThan(1000);
});

test('an edit cannot empty the spec', async () => {
  const edit = await editor({ symptom: 'slow' });
  expect((await edit({ spec: { symptom: 'slower' } })).status).toBe(200);
  expect((await edit({ spec: { symptom: null } })).status).toBe(422);
  expect((await edit({ spec: null })).status).toBe(422);
});

test('messages can only be added to', async () => {
  const [first, second] = [{ text: 'why?' }, { text: 'since when?' }];
  const edit = await editor({ symptom: 'slow', messages: [first] });
  expect((await edit({ spec: { messages: [first, second] } })).status).toBe(200);
  for (const messages of [[first], [second, first], [first, { text: 'other' }], [], null]) {
    expect((await edit({ spec: { messages } })).body.message).toContain('can only grow');
  }
});

test('a Transcript cannot be changed', async () => {
  const path = `/apis/inquest.dev/v1alpha1/namespaces/${NAMESPACE}/transcripts`;
  const spec = { investigation: 'a', format: 1, offset: 0, entries: 1, data: 'AAAA' };
  await admin.call('POST', path, resource('Transcript', 'part', spec));
  expect((await admin.request('PATCH', `${path}/part`, { metadata: { labels: { a: 'b' } } })).status).toBe(200);
  expect((await admin.request('PATCH', `${path}/part`, { spec: { data: 'BBBB' } })).status).toBe(422);
  expect((await admin.request('PATCH', `${path}/part`, { spec: null })).status).toBe(422);
  await admin.call('DELETE', `${path}/part`);
});

test('the InquestConfig must have the one name that is read', async () => {
  const path = '/apis/inquest.dev/v1alpha1/inquestconfigs?dryRun=All';
  expect((await admin.request('POST', path, resource('InquestConfig', 'mine', {}))).body.message).toContain(
    'name it default',
  );
});

test('kubectl shows the conclusion, and with -o wide what it took', async () => {
  const { metadata } = await createInvestigation(NAMESPACE, { symptom: 'slow' });
  const tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const status = {
    phase: 'Complete',
    outcome: 'Diagnosed',
    confidence: 95,
    review: { verdict: 'Supported', method: 'Checks', explanation: '' },
    rootCause: { object: { kind: 'Service', name: 'cart' }, statement: '', plain: '', category: 'NoEndpoints' },
    usage: { toolCalls: 0, turns: 0, requests: 0, tokens, cost: 0.25, unpriced: 0, unreported: 0, duration: '80ms' },
  };
  await admin.call('PATCH', `${investigationsPath(NAMESPACE, metadata.name)}/status`, { status });
  const row = (...flags) => admin.kubectl(['-n', NAMESPACE, 'get', 'inv', metadata.name, '--no-headers', ...flags]);
  expect(await row()).toMatch(/Complete +Diagnosed +Supported +NoEndpoints +cart +\d+s\n/);
  expect(await row('-o', 'wide')).toMatch(/cart +95 +0.25 +80ms +\d+s\n/);
});

test.each(readdirSync('examples').filter((file) => file.endsWith('.yaml')))('examples/%s is accepted', async (file) => {
  const args = ['-n', NAMESPACE, 'apply', '--dry-run=server', '--validate=strict', '-f', `examples/${file}`];
  expect(await admin.kubectl(args)).toContain('(server dry run)');
});

test("the chart's pod meets the restricted Pod Security Standard", async () => {
  const namespace = await cluster.namespace('restricted', { 'pod-security.kubernetes.io/enforce': 'restricted' });
  const objects = await renderChart(cluster.address.binaries.helm, namespace, { privateCA: { configMap: 'ca' } });
  const spec = {
    ...objects.find(({ kind }) => kind === 'Deployment').spec.template.spec,
    serviceAccountName: 'default',
  };
  const create = (spec) =>
    admin.request('POST', `/api/v1/namespaces/${namespace}/pods?dryRun=All`, { metadata: { name: 'operator' }, spec });
  expect((await create(spec)).status).toBe(201);
  expect((await create({ ...spec, securityContext: {} })).body.message).toContain('violates PodSecurity');
});
