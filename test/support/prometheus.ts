import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'vitest';
import { end, freePort, run, until } from '../../scripts/cluster/run.ts';
import { isInstalled } from './alertmanager.ts';

/** A test that runs wherever Prometheus is on the PATH, as it is in CI. */
export const withPrometheus = test.skipIf(!isInstalled('prometheus') || !isInstalled('promtool'));

const STEP = 15;
const HISTORY = 3900;

/** A series, as its value at a number of seconds before the end. One that ends in _total, _count or _bucket is given as a rate. */
export type History = Record<string, (ago: number) => number>;

function openMetrics(history: History, now: number): string {
  const lines = Object.entries(history).flatMap(([series, valueAt]) => {
    let total = 0;
    return Array.from({ length: HISTORY / STEP + 1 }, (_, index) => {
      const ago = HISTORY - index * STEP;
      total += valueAt(ago) * STEP;
      return `${series} ${/_(total|count|bucket|RetransSegs)\{/.test(series) ? total : valueAt(ago)} ${now - ago}`;
    });
  });
  return `${lines.join('\n')}\n# EOF\n`;
}

/** The real Prometheus, holding an hour of history that ends at `now`. */
export async function startPrometheus(history: History, now: number) {
  const folder = mkdtempSync(join(tmpdir(), 'prometheus-'));
  const [samples, config, data] = ['samples', 'config.yaml', 'data'].map((name) => join(folder, name));
  writeFileSync(samples, openMetrics(history, now));
  writeFileSync(config, '{}');
  await run('promtool', ['tsdb', 'create-blocks-from', 'openmetrics', samples, data]);
  const address = `127.0.0.1:${await freePort()}`;
  const flags = [`--config.file=${config}`, `--storage.tsdb.path=${data}`, `--web.listen-address=${address}`];
  const server = spawn('prometheus', flags, { stdio: 'ignore' });
  const url = `http://${address}`;
  const stop = async () => {
    await end(server);
    rmSync(folder, { recursive: true });
  };
  const isReady = async () => (await fetch(`${url}/-/ready`).catch(() => undefined))?.ok;
  await until('Prometheus', isReady).catch((error) => stop().then(() => Promise.reject(error)));
  return { url, stop };
}
