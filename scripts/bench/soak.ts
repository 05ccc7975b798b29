import { INVESTIGATION } from '../../src/kube/inquest-kinds.ts';
import { assertRight, type Measure, type Row, residentMemory } from './row.ts';
import { generateNamespace, QUESTION } from './workloads.ts';

const SAMPLES = 5;

/** Creates, answers and deletes Investigations without a break, and reads the memory at even intervals. */
export function soakRow(minutes: number): Row {
  return async ({ cluster, client, stopwatch, operator }) => {
    const namespace = await generateNamespace(cluster, 'bench', { services: 4, podsEach: 1 });
    const started = performance.now();
    const measures: Measure[] = [];
    let runs = 0;
    for (let sample = 1; sample <= SAMPLES; sample++) {
      const minute = (minutes * sample) / SAMPLES;
      for (; performance.now() - started < minute * 60_000; runs++) {
        const result = await stopwatch.investigate(namespace, QUESTION);
        assertRight(result);
        await client.delete(INVESTIGATION, namespace, result.investigation.metadata.name);
      }
      measures.push(await residentMemory(operator, `after ${minute} minutes and ${runs} runs`));
    }
    return measures;
  };
}
