import { setTimeout as sleep } from 'node:timers/promises';
import type { Investigation } from '../../src/api/investigation.ts';
import { INQUEST_CONFIG, INVESTIGATION } from '../../src/kube/inquest-kinds.ts';
import { until } from '../cluster/run.ts';
import { alertConfig, alertOn, type Listener, listen, postAlerts, storeCredentials, stormOn } from './alert-traffic.ts';
import { assertRight, type Measure, type Throwaway } from './row.ts';
import { percentile, timeMs } from './stopwatch.ts';
import { generateNamespace, QUESTION } from './workloads.ts';

const RUNS = 50;
const SETTLE_MS = 200;
const STORM_TIMEOUT_MS = 300_000;

async function withSink(bench: Throwaway, row: (sink: Listener) => Promise<Measure[]>): Promise<Measure[]> {
  const { cluster, client } = bench;
  const sink = await listen();
  try {
    await generateNamespace(cluster, 'bench', { services: 4, podsEach: 1 });
    await storeCredentials(cluster, 'inquest');
    await client.create(INQUEST_CONFIG, { metadata: { name: 'default' }, spec: alertConfig(sink) });
    await until('the settings', async () => (await postAlerts(bench.operator.url, [])).ok);
    return await row(sink);
  } finally {
    sink.close();
  }
}

async function onlyRow({ client }: Throwaway): Promise<Investigation> {
  const [investigation, ...others] = await client.list<Investigation>(INVESTIGATION, 'bench');
  if (!investigation || others.length > 0) throw new Error('There should be exactly one Investigation.');
  assertRight({ investigation, ms: 0 });
  return investigation;
}

/** From the webhook's request to the sink's, taking turns with an Investigation that is created directly. */
export function alertLatencyRow(bench: Throwaway): Promise<Measure[]> {
  const { client, operator, stopwatch } = bench;
  return withSink(bench, async (sink) => {
    const ours: number[] = [];
    const direct: number[] = [];
    for (let run = 0; run <= RUNS; run++) {
      const sent = performance.now();
      await postAlerts(operator.url, [alertOn('bench', `alert-${run}`)]);
      ours.push((await until('the sink', () => sink.heard[run])).at - sent);
      await sleep(SETTLE_MS);
      // Otherwise the next alert would join it.
      await client.delete(INVESTIGATION, 'bench', (await onlyRow(bench)).metadata.name);
      const plain = await stopwatch.investigate('bench', QUESTION);
      direct.push(plain.ms);
      await sleep(SETTLE_MS);
      await client.delete(INVESTIGATION, 'bench', plain.investigation.metadata.name);
    }
    const [first = 0, ...rest] = ours;
    const baseline = { name: 'create to Complete, median', value: percentile(direct, 0.5) };
    return [
      { name: 'Webhook to sink, first', value: first, unit: 'ms', baseline },
      { name: 'Webhook to sink, median', value: percentile(rest, 0.5), unit: 'ms', baseline },
      { name: 'Webhook to sink, slowest', value: Math.max(...rest), unit: 'ms', baseline },
    ];
  });
}

/** 500 alerts from one fault, each sent twice at once. */
export function stormRow(bench: Throwaway): Promise<Measure[]> {
  const { client, operator } = bench;
  return withSink(bench, async (sink) => {
    const groups = stormOn('bench');
    const sent = performance.now();
    const stored = await timeMs(async () => {
      const answers = await Promise.all([...groups, ...groups].map((alerts) => postAlerts(operator.url, alerts)));
      if (!answers.every(({ ok }) => ok)) throw new Error('Some alerts were refused.');
    });
    const isOne = async (): Promise<boolean> =>
      (await client.pages(INVESTIGATION, 'bench', { query: { limit: 2 } }).next()).value.items.length === 1;
    await until('one row', isOne, STORM_TIMEOUT_MS);
    const joined = performance.now() - sent;
    const [told, ...again] = sink.heard;
    if ((await onlyRow(bench)).spec.joined?.length !== 499) throw new Error('Alerts were lost.');
    if (!told || again.length > 0) throw new Error(`The sink was called ${sink.heard.length} times.`);
    return [
      { name: 'All 1,000 reports answered', value: stored, unit: 'ms' },
      { name: 'The sink called', value: told.at - sent, unit: 'ms' },
      { name: 'One row left', value: joined, unit: 'ms' },
    ];
  });
}
