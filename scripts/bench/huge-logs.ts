import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { assertRight, type Measure, type Row, residentMemory } from './row.ts';
import { generateNamespace, QUESTION } from './workloads.ts';

const RUNS = 5;
const MIB = 2 ** 20;

/** The same namespace with ordinary logs, then with one of 1 GiB and one that is a single line of 10 MiB. */
export const hugeLogsRow: Row = async ({ cluster, stopwatch, operator }) => {
  const namespace = await generateNamespace(cluster, 'bench', { services: 4, podsEach: 1 });
  const slowest = async (): Promise<number> => {
    const results = [];
    while (results.length < RUNS) results.push(await stopwatch.investigate(namespace, QUESTION));
    results.forEach(assertRight);
    return Math.max(...results.map(({ ms }) => ms));
  };
  const baseline = { name: 'ordinary logs', value: await slowest() };
  const before = await residentMemory(operator, 'with ordinary logs');

  const now = new Date().toISOString();
  const line = `${now} INFO ${'chatter '.repeat(124)}\n`;
  const block = line.repeat(Math.ceil((16 * MIB) / line.length));
  const file = join(cluster.address.folder, 'logs', namespace, 'app-2-abc-0', 'app.log');
  for (let written = 0; written < 1024 * MIB; written += block.length) appendFileSync(file, block);
  cluster.writeLog(namespace, 'app-3-abc-0', 'app.log', `${now} INFO ${'x'.repeat(10 * MIB)}\n`);

  const time: Measure = {
    name: 'Create to Complete with huge logs, slowest',
    value: await slowest(),
    unit: 'ms',
    baseline,
  };
  return [
    time,
    { ...(await residentMemory(operator, 'with huge logs')), baseline: { ...before, name: baseline.name } },
  ];
};
