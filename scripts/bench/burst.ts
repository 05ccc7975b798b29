import PQueue from 'p-queue';
import { floorOf } from './floor.ts';
import { assertRight, type Row } from './row.ts';
import { type Timed, timeMs } from './stopwatch.ts';
import { generateNamespace, QUESTION } from './workloads.ts';

const SIZE = { services: 4, podsEach: 1 };
/** As many as the operator runs at once by default. */
const AT_ONCE = 16;

/** Many Investigations at once, and one in a quiet namespace as soon as they all exist. */
export function burstRow(namespaceCount: number, each: number): Row {
  return async ({ cluster, client, stopwatch }) => {
    const floors = new Map<string, () => Promise<void>>();
    for (let index = 0; index < namespaceCount; index++) {
      const namespace = await generateNamespace(cluster, `busy-${index}`, SIZE);
      floors.set(
        namespace,
        await floorOf(client, await stopwatch.settled(await stopwatch.investigate(namespace, QUESTION))),
      );
    }
    const quiet = await generateNamespace(cluster, 'quiet', SIZE);
    const all = [...floors].flatMap((entry) => Array.from({ length: each }, () => entry));
    const floorMs = await timeMs(() => new PQueue({ concurrency: AT_ONCE }).addAll(all.map(([, floor]) => floor)));

    const started = performance.now();
    const creates = new PQueue({ concurrency: AT_ONCE });
    const answers = await creates.addAll(
      all.map(
        ([namespace]) =>
          (): Promise<() => Promise<Timed>> =>
            stopwatch.begin(namespace, QUESTION),
      ),
    );
    const lone = await stopwatch.investigate(quiet, QUESTION);
    const results = await Promise.all(answers.map((answer) => answer()));
    const ms = performance.now() - started;
    for (const result of [lone, ...results]) assertRight(result);
    const baseline = { name: 'floor, unshared', value: floorMs };
    return [
      { name: `${all.length} Investigations over ${namespaceCount} namespaces`, value: ms, unit: 'ms', baseline },
      { name: 'One in a quiet namespace meanwhile', value: lone.ms, unit: 'ms' },
    ];
  };
}
