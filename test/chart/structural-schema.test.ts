import { expect, test } from 'vitest';
import * as z from 'zod';
import { structuralSchema } from '../../scripts/generate/structural-schema.ts';

test('a field with no description is named', () => {
  const schema = z.object({ steps: z.array(z.object({ name: z.string() })).describe('The steps.') });
  expect(() => structuralSchema(schema, 'Thing')).toThrow('Thing.steps[].name has no .describe()');
});

test('a union is named, because the API server would refuse it', () => {
  const schema = z.object({ port: z.union([z.string(), z.int()]).describe('The port.') });
  expect(() => structuralSchema(schema, 'Thing')).toThrow('Thing.port is a union');
});

test('a rule in .meta() reaches the schema', () => {
  const rules = { 'x-kubernetes-validations': [{ rule: 'self == oldSelf', message: 'It is fixed.' }] };
  const schema = z.object({ name: z.string().meta(rules).optional().describe('The name.') });
  expect(structuralSchema(schema, 'Thing').properties.name).toEqual({
    type: 'string',
    description: 'The name.',
    ...rules,
  });
});
