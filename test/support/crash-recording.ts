// A recorded crash loop, under any name and with any log.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

const RECORDING = 'test/fixtures/incidents/java-bad-setting';
const root = mkdtempSync(join(tmpdir(), 'inquest-crash-'));
afterAll(() => rmSync(root, { recursive: true }));

export const podOf = (name) => `${name}-78fdb6f54-rxm9q`;
export const seatsGone = (name) => [
  `INFO ${name} starting`,
  `FATAL ${name}: all 12 licence seats are held by stale leases`,
];
export const OTHER_CRASH = ['INFO starting', 'FATAL journal segment has a bad checksum'];
export const CAUSE = 'Stale leases hold every licence seat.';

export function crashRecording(name, lines = seatsGone(name)) {
  const folder = mkdtempSync(join(root, 'bundle-'));
  for (const file of ['bundle.yaml', 'objects.json']) {
    writeFileSync(join(folder, file), readFileSync(join(RECORDING, file), 'utf8').replaceAll('ledger', name));
  }
  const logs = join(folder, 'logs', 'team-26d260', podOf(name));
  mkdirSync(logs, { recursive: true });
  const text = lines.map((line) => `2027-01-04T05:20:44.785460795Z ${line}\n`).join('');
  for (const file of [`${name}.log`, `${name}.previous.log`]) writeFileSync(join(logs, file), text);
  return folder;
}
