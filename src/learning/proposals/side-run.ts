import type { Investigation } from '../../api/investigation.ts';
import { lastOf } from '../../api/journal.ts';
import { type Ending, FINISHED, type Run } from '../../investigation/ports.ts';
import { statusOf } from '../../investigation/status.ts';

/** A run that drafts or decides ends as the one before it did, so an open question or a failure still stands. */
export function endingBefore({ writer }: Run): Ending {
  const { phase, reason, message } = lastOf(writer.journal, 'end') ?? FINISHED;
  return { phase, reason, message };
}

/** The Investigation with nothing in it that may not reach a model or a repository. */
export function redactedView({ input, context, writer }: Run, investigation: Investigation): Investigation {
  const { redactor } = context.records;
  const { feedback, proposals } = redactor.data(investigation.spec);
  const spec = { ...input.spec, feedback, proposals };
  return { ...investigation, spec, status: { ...investigation.status, ...statusOf(writer.journal, investigation) } };
}
