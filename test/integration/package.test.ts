import { cpSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { spawnOperator } from '../../scripts/cluster/operator-process.ts';
import { run } from '../../scripts/cluster/run.ts';
import { builtProgram, cluster, install, investigate, loadRecording } from '../support/cluster.ts';

test('the packed package, installed outside the checkout, runs the operator', async () => {
  await builtProgram();
  const folder = join(cluster.address.folder, 'package');
  const source = join(folder, 'source');
  mkdirSync(source, { recursive: true });
  for (const path of ['package.json', 'dist']) cpSync(path, join(source, path), { recursive: true });
  // Packing would build again, under the feet of other tests.
  await run('npm', ['pkg', 'delete', 'scripts.prepare'], { cwd: source });
  const archive = (await run('npm', ['pack', '--silent'], { cwd: source })).trim();
  await run('npm', ['install', '--global', '--offline', '--prefix', folder, join(source, archive)]);

  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(await run(join(folder, 'bin/kubectl-inquest'), ['--version'])).toBe(`${version}\n`);
  const notices = readFileSync(join(folder, 'lib/node_modules/inquest/dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
  expect(notices).toMatch(/^zod .*\(MIT\)\n\nMIT License/m);

  const release = await install('packed', { namespaces: ['packed-shop'] });
  await loadRecording(cluster, 'examples/incident', 'packed-shop');
  const operator = await spawnOperator(release, {}, join(folder, 'bin/inquest'));
  const { status } = await investigate('packed-shop', { symptom: 'storefront returns 500s' }).finally(operator.stop);
  expect(status).toMatchObject({
    outcome: 'Diagnosed',
    rootCause: { object: { kind: 'Deployment', name: 'inventory' } },
  });
});
