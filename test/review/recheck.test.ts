import { expect, test } from 'vitest';
import { reviewDiagnosis } from '../../src/review/recheck.ts';
import { app, crashed, examine, object, service, waiting } from '../support/namespace.ts';

const touched = (item) => ({ ...item, metadata: { ...item.metadata, resourceVersion: '2' } });
const misrouted = () => ({ objects: [app('web'), service('web', { selector: { app: 'wbe' } })] });

async function reviewAfter(world, change) {
  const { diagnosis, context } = await examine(world);
  change(diagnosis.assessment);
  return reviewDiagnosis(diagnosis, context);
}

test('a cause that is unchanged is supported', async () => {
  expect(await reviewAfter(misrouted(), () => {})).toMatchObject({
    verdict: 'Supported',
    explanation: expect.stringContaining('Service/web'),
  });
});

test('a fault that is repaired just before the review is over, and has no fix', async () => {
  const world = misrouted();
  const { verdict, assessment } = await reviewAfter(world, () => world.objects.splice(1, 1, touched(service('web'))));
  expect([verdict, assessment.rootCause.over, assessment.proposedFix]).toEqual(['Supported', true, undefined]);
});

test('an absent object that has appeared is noticed', async () => {
  const container = { envFrom: [{ configMapRef: { name: 'settings' } }] };
  const world = { objects: [app('web', { container, status: waiting('CreateContainerConfigError') })] };
  const { assessment } = await reviewAfter(world, () => world.objects.push(object('ConfigMap', 'settings')));
  expect(assessment.rootCause).toMatchObject({ category: 'ConfigMapMissing', over: true });
});

test('a cause that has changed and still fails the same way stands', async () => {
  const world = misrouted();
  const { verdict, assessment } = await reviewAfter(world, () => world.objects.splice(1, 1, touched(world.objects[1])));
  expect([verdict, assessment.rootCause.over]).toEqual(['Supported', undefined]);
});

test('a cause that now fails another way is rejected', async () => {
  const world = { objects: [app('web', { status: crashed(137, 'OOMKilled') })] };
  const change = () => world.objects.splice(0, 1, app('web', { status: waiting('InvalidImageName') }).map(touched));
  expect(await reviewAfter(world, change)).toMatchObject({
    verdict: 'Rejected',
    assessment: { outcome: 'Inconclusive', confidence: 0 },
  });
});

test('a cause that cannot be read again fails the review', async () => {
  const world = misrouted();
  const { verdict, assessment } = await reviewAfter(world, () => Object.assign(world, { denied: ['Service'] }));
  expect([verdict, assessment.rootCause]).toEqual(['Failed', undefined]);
});

test('a quote that is not in its record is rejected', async () => {
  const misquote = ({ findings }) => Object.assign(findings[0].evidence[0], { quote: 'selector: {app: other}' });
  expect((await reviewAfter(misrouted(), misquote)).verdict).toBe('Rejected');
});
