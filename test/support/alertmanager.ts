// The real Alertmanager and Prometheus, on loopback, until the test ends.
import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { end, freePort, until } from '../../scripts/cluster/run.ts';

export const isInstalled = (program) => spawnSync(program, ['--version']).status === 0;
export const ALERTMANAGER = ['prometheus-alertmanager', 'alertmanager'].find(isInstalled);

async function start(program, files, flags) {
  const cwd = mkdtempSync(join(tmpdir(), `${program}-`));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), JSON.stringify(content));
  const address = `127.0.0.1:${await freePort()}`;
  const args = ['--config.file=config.yaml', `--web.listen-address=${address}`, ...flags];
  const server = spawn(program, args, { cwd, env: { PATH: process.env.PATH }, stdio: 'ignore' });
  onTestFinished(() => end(server).then(() => rmSync(cwd, { recursive: true })));
  await until(program, async () => (await fetch(`http://${address}/-/ready`).catch(() => undefined))?.ok, 20_000);
  return address;
}

/** Gives its host and port. */
export function startAlertmanager(config) {
  return start(ALERTMANAGER, { 'config.yaml': config }, ['--storage.path=data', '--cluster.listen-address=']);
}

/** A Prometheus that scrapes one target and evaluates one rule, several times a second. */
export function startRule(rule, target, alertmanager) {
  const config = {
    global: { scrape_interval: '250ms', evaluation_interval: '250ms' },
    rule_files: ['rules.yaml'],
    scrape_configs: [{ job_name: 'exporter', static_configs: [target] }],
    alerting: { alertmanagers: [{ static_configs: [{ targets: [alertmanager] }] }] },
  };
  const files = { 'config.yaml': config, 'rules.yaml': { groups: [{ name: 'test', rules: [rule] }] } };
  return start('prometheus', files, ['--storage.tsdb.path=data', '--rules.alert.resend-delay=1s']);
}
