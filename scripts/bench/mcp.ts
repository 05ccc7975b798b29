import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Investigation } from '../../src/api/investigation.ts';
import { PROGRAM } from '../cluster/operator-process.ts';
import { assertRight, type Measure, type Row } from './row.ts';
import { percentile } from './stopwatch.ts';
import { generateNamespace, QUESTION, type Size } from './workloads.ts';

const SETTLE_MS = 50;

async function diagnose(client: Client, namespace: string): Promise<number> {
  const started = performance.now();
  const { structuredContent } = await client.callTool({ name: 'diagnose', arguments: { namespace, ...QUESTION } });
  const ms = performance.now() - started;
  const status = (structuredContent as { details: Investigation['status'] } | undefined)?.details;
  assertRight({ ms, investigation: { metadata: { namespace, name: 'diagnose' }, status } as Investigation });
  return ms;
}

/** `diagnose` over stdio, as a namespace's editor, taking turns with the same Investigation. */
export function mcpRow(size: Size, runs: number): Row {
  return async ({ cluster, stopwatch }): Promise<Measure[]> => {
    const namespace = await generateNamespace(cluster, 'bench', size);
    const { kubeconfig } = await cluster.person('edit', namespace);
    const env = { KUBECONFIG: kubeconfig, HOME: cluster.address.folder };
    const client = new Client({ name: 'bench', version: '1' });
    await client.connect(new StdioClientTransport({ command: process.execPath, args: [PROGRAM, 'mcp'], env }));
    const [calls, investigations]: [number[], number[]] = [[], []];
    try {
      for (let run = 0; run <= runs; run++) {
        const timed = await stopwatch.investigate(namespace, QUESTION);
        assertRight(timed);
        investigations.push(timed.ms);
        await sleep(SETTLE_MS);
        calls.push(await diagnose(client, namespace));
      }
    } finally {
      await client.close();
    }
    const measure = (name: string, of: (times: number[]) => number): Measure => ({
      name: `diagnose over MCP, ${name}`,
      value: of(calls),
      unit: 'ms',
      baseline: { name: `the same Investigation, ${name}`, value: of(investigations) },
    });
    return [measure('first', ([first = 0]) => first), measure('median', (times) => percentile(times.slice(1), 0.5))];
  };
}
