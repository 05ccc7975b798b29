import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { listenOnLoopback } from '../../scripts/cluster/run.ts';
import { loadKube } from '../../src/kube/config.ts';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

const PLUGIN = `#!/bin/sh
echo '{"status": {"token": "'$(cat "$(dirname "$0")/token")'", "expirationTimestamp": "'$EXPIRES'"}}'`;
const plugin = (value) => ({ exec: { command: './plugin', env: [{ name: 'EXPIRES', value }] } });

/** A server that answers with the token that it got, and a user who is in the second file of KUBECONFIG. */
async function setUp(user) {
  const folder = mkdtempSync(join(tmpdir(), 'inquest-credentials-'));
  const revoked = [];
  const server = createServer(({ headers }, response) => {
    const token = headers.authorization?.replace('Bearer ', '');
    response.writeHead(!token || revoked.includes(token) ? 401 : 200).end(JSON.stringify({ token }));
  });
  const cluster = { server: `http://127.0.0.1:${await listenOnLoopback(server)}`, 'insecure-skip-tls-verify': true };
  onTestFinished(() => {
    server.close().closeAllConnections();
    rmSync(folder, { recursive: true });
  });
  const write = (name, text) => writeFileSync(join(folder, name), text, { mode: 0o700 });
  const contexts = [{ name: 'here', context: { cluster: 'here', user: 'me' } }];
  write('cluster', JSON.stringify({ 'current-context': 'here', clusters: [{ name: 'here', cluster }], contexts }));
  write('user', JSON.stringify({ users: [{ name: 'me', user }] }));
  write('plugin', PLUGIN);
  write('token', 'first\n');
  vi.stubEnv('KUBECONFIG', `${join(folder, 'cluster')}:${join(folder, 'user')}`);
  const { client } = loadKube({});
  return { write, revoked, sent: async () => (await client.request({ path: '/' })).token };
}

test.each([
  ['a tokenFile', { tokenFile: 'token' }],
  ['an exec plugin', plugin('2999-01-01T00:00:00Z')],
])('%s beside the kubeconfig is used, and again when its token is refused', async (_, user) => {
  const { write, revoked, sent } = await setUp(user);
  expect(await sent()).toBe('first');
  write('token', 'second\n');
  revoked.push('first');
  expect(await sent()).toBe('second');
});

test.each([
  ['a tokenFile', { tokenFile: 'token' }],
  ['an exec plugin whose token has expired', plugin('2000-01-01T00:00:00Z')],
])('%s is used again after a minute', async (_, user) => {
  const { write, sent } = await setUp(user);
  await sent();
  write('token', 'second\n');
  vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 61_000);
  expect(await sent()).toBe('second');
});

test.each([{ tokenFile: 'absent' }, { exec: { command: './absent' } }])('%j is named as the problem', async (user) => {
  await expect((await setUp(user)).sent()).rejects.toThrow(/^Cannot get the kubeconfig's credentials: .*absent/);
});
