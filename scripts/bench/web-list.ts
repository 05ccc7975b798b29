import type { Page } from 'playwright-core';
import { INVESTIGATION } from '../../src/kube/inquest-kinds.ts';
import { launchBrowser, spawnPage } from '../browser.ts';
import { PROGRAM } from '../cluster/operator-process.ts';
import { multiply } from './history.ts';
import type { Measure, Row } from './row.ts';
import { generateNamespace, QUESTION } from './workloads.ts';

const FRAMES = 300;
const PATIENCE_MS = 180_000;

async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** The 95th percentile of the time between frames, while the list moves this far in each. */
async function frameMs(page: Page, pixels: number): Promise<number> {
  const times = await page.locator('.rows').evaluate(
    async (list, { step, frames }) => {
      const gaps: number[] = [];
      for (let last = await new Promise(requestAnimationFrame); gaps.length < frames; ) {
        list.scrollTop += step;
        const now = await new Promise(requestAnimationFrame);
        gaps.push(now - last);
        last = now;
      }
      return gaps;
    },
    { step: pixels, frames: FRAMES },
  );
  return times.sort((a, b) => a - b)[Math.floor(FRAMES * 0.95)] ?? 0;
}

/** The page's list in Chromium, with this many finished Investigations in one namespace. */
export function webListRow(count: number): Row {
  return async (bench): Promise<Measure[]> => {
    const { cluster, client, stopwatch } = bench;
    const namespace = await generateNamespace(cluster, 'bench', { services: 4, podsEach: 1 });
    await multiply(bench, await stopwatch.settled(await stopwatch.investigate(namespace, QUESTION)), count - 1);
    const bare = await timed(() => client.list(INVESTIGATION, namespace));
    const { kubeconfig } = await cluster.person('edit', namespace);
    const served = await spawnPage(PROGRAM, [], { KUBECONFIG: kubeconfig, HOME: cluster.address.folder });
    const browser = await launchBrowser();
    try {
      const page = await browser.newPage();
      const shows = (rows: number): Promise<unknown> =>
        page.waitForFunction(
          (text) => document.querySelector('.chip')?.textContent === text,
          `All ${rows.toLocaleString('en')}`,
          { timeout: PATIENCE_MS },
        );
      const first = await timed(() => page.goto(served.address).then(() => page.waitForSelector('li.row')));
      const all = first + (await timed(() => shows(count)));
      const [still, scrolling] = [await frameMs(page, 0), await frameMs(page, 200)];
      const search = await timed(() => page.fill('[type=search]', `old-${count - 2}`).then(() => shows(1)));
      return [
        { name: 'First rows shown', value: first, unit: 'ms' },
        { name: 'All rows loaded', value: all, unit: 'ms', baseline: { name: 'listing them', value: bare } },
        { name: 'Frame while scrolling, p95', value: scrolling, unit: 'ms', baseline: { name: 'still', value: still } },
        { name: 'Search', value: search, unit: 'ms' },
      ];
    } finally {
      await Promise.all([browser.close(), served.stop()]);
    }
  };
}
