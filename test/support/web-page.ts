import { afterAll, expect, onTestFinished } from 'vitest';
import { findChromium, launchBrowser, NO_CHROMIUM, spawnPage } from '../../scripts/browser.ts';
import { builtProgram, cluster } from './cluster.ts';

let browser;
afterAll(() => browser?.close());

/** `inquest ui`, until the test ends. With no identity its kubeconfig does not exist. */
export async function serve(identity, args = [], env = {}) {
  const { folder } = cluster.address;
  const base = { KUBECONFIG: identity?.kubeconfig ?? `${folder}/absent`, HOME: folder };
  const served = await spawnPage(await builtProgram(), args, { ...base, ...env });
  onTestFinished(served.stop);
  return served;
}

/** The page in Chromium. The test fails if it throws, breaks its policy, opens a dialog or calls another address. */
export async function visit({ skip }, identity, args = [], env = {}) {
  if (!findChromium()) skip(NO_CHROMIUM);
  const served = await serve(identity, args, env);
  browser ??= await launchBrowser();
  const context = await browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'] });
  const page = await context.newPage();
  const { origin } = new URL(served.address);
  const trouble = [];
  page.on('pageerror', (error) => trouble.push(error.message));
  page.on('dialog', (dialog) => trouble.push(dialog.message()) && dialog.dismiss());
  page.on('console', (line) => /Content Security|Trusted/.test(line.text()) && trouble.push(line.text()));
  page.on('request', (request) => new URL(request.url()).origin !== origin && trouble.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(trouble).toEqual([]);
  });
  await page.goto(served.address);
  return Object.assign(page, {
    served,
    region: (name) => page.getByRole('region', { name, exact: true }),
    button: (name) => page.getByRole('button', { name, exact: true }),
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
    show: ({ metadata: { namespace, name } }) =>
      page.goto(`${origin}/#/investigation?context=throwaway&namespace=${namespace}&name=${name}`),
  });
}

/** Waits until the element's text holds this. */
export function sees(locator, text) {
  return expect.poll(async () => (await locator.allInnerTexts()).join('\n'), { timeout: 20_000 }).toContain(text);
}
