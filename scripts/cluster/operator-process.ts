import { type ChildProcess, spawn } from 'node:child_process';
import { join } from 'node:path';
import type { Release } from './release.ts';
import { end, freePort, hasEnded, ROOT, run, until } from './run.ts';

export const PROGRAM = join(ROOT, 'dist', 'inquest.js');

export interface OperatorProcess {
  child: ChildProcess;
  /** Where it serves /healthz, /readyz and /metrics. */
  url: string;
  log(): string;
  stop(signal?: NodeJS.Signals): Promise<void>;
}

export async function buildProgram(): Promise<void> {
  await run(process.execPath, ['--import', 'tsx', 'scripts/build.ts'], { cwd: ROOT });
}

/** Runs the program as the release's pod would, and waits until it is ready. It inherits none of this environment. */
export async function spawnOperator(
  release: Release,
  extraEnv: Record<string, string> = {},
  program = PROGRAM,
): Promise<OperatorProcess> {
  const port = await freePort();
  const env = {
    ...release.env,
    HOME: release.cluster.address.folder,
    KUBECONFIG: release.operator.kubeconfig,
    INQUEST_HOST: '127.0.0.1',
    INQUEST_PORT: String(port),
    POD_NAME: `operator-${port}`,
    ...extraEnv,
  };
  const child = spawn(process.execPath, [program, 'operator'], { env, cwd: env.HOME });
  const kill = (): boolean => child.kill('SIGKILL');
  process.once('exit', kill);
  child.once('exit', () => process.off('exit', kill));
  let log = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk: Buffer) => {
      log += chunk;
    });
  }
  const url = `http://127.0.0.1:${env.INQUEST_PORT}`;
  await until('the operator', async () => {
    if (hasEnded(child)) throw new Error('The operator ended.');
    return (await fetch(`${url}/readyz`).catch(() => undefined))?.ok;
  }).catch((error: Error) => {
    kill();
    throw new Error(`${error.message}\n${log}`);
  });
  return { child, url, log: () => log, stop: (signal = 'SIGTERM') => end(child, signal) };
}
