import { expect, test } from 'vitest';
import { podRequests } from '../../src/kube/pod-requests.ts';
import { resourceAmount } from '../../src/kube/quantity.ts';

test.each([
  ['cpu', '0.7', 700],
  ['requests.cpu', '250m', 250],
  ['memory', '1.5Gi', 1_610_612_736],
  ['memory', '129e6', 129_000_000],
  ['memory', '2E', 2e18],
  ['memory', '5k', 5000],
  ['memory', 'lots', 0],
])('%s %s is %d', (resource, text, amount) => {
  expect(resourceAmount(resource, text)).toBe(amount);
});

test('a sidecar counts beside the containers, and beside the init containers after it', () => {
  const asks = (cpu, memory, restartPolicy) => ({ restartPolicy, resources: { requests: { cpu, memory } } });
  const spec = {
    initContainers: [asks('100m', '10', 'Always'), asks('1', '5')],
    containers: [asks('200m', '20'), asks('200m', '20')],
    overhead: { cpu: '10m' },
  };
  expect(podRequests(spec)).toEqual({ cpu: 1110, memory: 50 });
});
