import { type ChildProcess, spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findClusterBinaries, type Program } from './binaries.ts';
import { Cluster, type ClusterAddress } from './cluster.ts';
import { kubeletServer } from './kubelet.ts';
import { end, freePort, hasEnded, listenOnLoopback, until } from './run.ts';

// No workload controller runs, so a recorded incident stays as it was recorded.
const CONTROLLERS = 'clusterrole-aggregation,garbagecollector,namespace,serviceaccount';
const AUDIT_POLICY = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  omitStages: ['RequestReceived'],
  rules: [{ level: 'Metadata', userGroups: ['system:serviceaccounts'] }],
};

export interface ControlPlane {
  cluster: Cluster;
  stopApiServer(): Promise<void>;
  startApiServer(): Promise<void>;
  stop(): Promise<void>;
}

function writeCredentials({ folder, adminToken }: ClusterAddress): void {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  writeFileSync(join(folder, 'accounts.key'), privateKey.export({ type: 'sec1', format: 'pem' }));
  writeFileSync(join(folder, 'tokens.csv'), `${adminToken},admin,admin,system:masters\n`);
  writeFileSync(join(folder, 'audit-policy.json'), JSON.stringify(AUDIT_POLICY));
}

function apiServerFlags({ etcd, server }: ClusterAddress): string[] {
  return [
    `--etcd-servers=${etcd}`,
    `--secure-port=${new URL(server).port}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    '--endpoint-reconciler-type=none',
    '--cert-dir=.',
    '--token-auth-file=tokens.csv',
    '--authorization-mode=RBAC',
    '--service-cluster-ip-range=10.96.0.0/16',
    '--service-account-issuer=https://kubernetes.default.svc',
    '--service-account-key-file=accounts.key',
    '--service-account-signing-key-file=accounts.key',
    '--kubelet-preferred-address-types=InternalIP',
    '--audit-policy-file=audit-policy.json',
    '--audit-log-path=audit.jsonl',
  ];
}

/** Starts etcd, kube-apiserver, kube-controller-manager and the kubelet stand-in, on loopback, in a temporary folder. */
export async function startControlPlane(): Promise<ControlPlane> {
  const binaries = await findClusterBinaries();
  const folder = mkdtempSync(join(tmpdir(), 'inquest-cluster-'));
  const [etcd, peer, server] = await Promise.all([freePort(), freePort(), freePort()]);
  const address: ClusterAddress = {
    binaries,
    folder,
    etcd: `http://127.0.0.1:${etcd}`,
    server: `https://127.0.0.1:${server}`,
    adminToken: randomUUID(),
    kubeletPort: 0,
  };
  const cluster = new Cluster(address);
  const running = new Map<Program, ChildProcess>();

  function start(program: Program, flags: string[]): void {
    const log = openSync(join(folder, `${program}.log`), 'a');
    running.set(program, spawn(binaries[program], flags, { cwd: folder, env: {}, stdio: ['ignore', log, log] }));
    closeSync(log);
  }

  async function startApiServer(): Promise<void> {
    start('kube-apiserver', apiServerFlags(address));
    await until(
      'the API server',
      async () => {
        for (const [program, child] of running) {
          if (hasEnded(child)) throw new Error(readFileSync(join(folder, `${program}.log`), 'utf8').slice(-2000));
        }
        if (!existsSync(join(folder, 'apiserver.key'))) return false;
        return (await cluster.admin.request('GET', '/readyz').catch(() => undefined))?.status === 200;
      },
      120_000,
    );
  }

  async function stopApiServer(): Promise<void> {
    const child = running.get('kube-apiserver');
    running.delete('kube-apiserver');
    if (child) await end(child);
  }

  // However this process ends, it leaves no server behind.
  function discard(): void {
    for (const child of running.values()) child.kill('SIGKILL');
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
  process.once('exit', discard);

  writeCredentials(address);
  start('etcd', [
    '--data-dir=etcd',
    '--unsafe-no-fsync',
    `--listen-client-urls=${address.etcd}`,
    `--advertise-client-urls=${address.etcd}`,
    `--listen-peer-urls=http://127.0.0.1:${peer}`,
  ]);
  await startApiServer();
  start('kube-controller-manager', [
    `--kubeconfig=${cluster.admin.kubeconfig}`,
    `--controllers=${CONTROLLERS}`,
    '--leader-elect=false',
    '--secure-port=0',
    '--kube-api-qps=200',
    '--kube-api-burst=400',
  ]);
  const kubelet = kubeletServer(join(folder, 'logs'), {
    cert: readFileSync(join(folder, 'apiserver.crt')),
    key: readFileSync(join(folder, 'apiserver.key')),
  });
  address.kubeletPort = await listenOnLoopback(kubelet);

  async function stop(): Promise<void> {
    await Promise.all([...running.values()].map((child) => end(child)));
    kubelet.close().closeAllConnections();
    process.off('exit', discard);
    discard();
  }
  return { cluster, startApiServer, stopApiServer, stop };
}
