import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { loadKube } from '../../src/kube/config.ts';

const folder = mkdtempSync(join(tmpdir(), 'inquest-kubeconfig-'));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => void vi.unstubAllEnvs());

function file(name, text = undefined) {
  const config = {
    'current-context': name,
    clusters: [{ name, cluster: { server: `https://${name}.invalid/` } }],
    users: [{ name, user: { token: 'unused' } }],
    contexts: [{ name, context: { cluster: name, user: name, namespace: `${name}-namespace` } }],
  };
  writeFileSync(join(folder, name), text ?? JSON.stringify(config));
  return join(folder, name);
}

test('the first file of KUBECONFIG chooses the context, unless one is named', () => {
  vi.stubEnv('KUBECONFIG', `${file('one')}:${file('two')}`);
  expect(loadKube({}).namespace).toBe('one-namespace');
  expect(loadKube({ context: 'two' }).client.connection.server).toBe('https://two.invalid');
});

test('an unknown context is refused with the known ones', () => {
  expect(() => loadKube({ kubeconfig: file('one'), context: 'nope' })).toThrow(/"nope".*contexts are: one/);
});

test('a broken file is named, and not quoted', () => {
  const kubeconfig = file('broken', 'users:\n- token: hunter2\n  x: [');
  expect(() => loadKube({ kubeconfig })).toThrow(`Cannot read the kubeconfig ${kubeconfig}`);
  expect(() => loadKube({ kubeconfig })).not.toThrow('hunter2');
});
