import { buildDigest } from '../../src/digest/digest.ts';
import { gather } from '../../src/digest/gather.ts';
import { questionOf } from '../../src/digest/question.ts';
import { openBundle } from '../../src/evidence/bundle.ts';
import { Redactor } from '../../src/evidence/redactor.ts';
import { signsOf } from '../../src/learning/memory/signs.ts';
import type { Query } from '../../src/learning/memory/similarity.ts';

/** What a run on this bundle would look up. No playbook is walked. */
export async function recordedQuery(path: string): Promise<Query> {
  const { source, telemetry, symptom, target } = await openBundle(path);
  const question = questionOf({ symptom, target });
  const snapshot = await gather(
    { source, telemetry, redactor: new Redactor() },
    question,
    new AbortController().signal,
  );
  return { signs: signsOf(buildDigest(snapshot, question)), symptom: question.symptom };
}
