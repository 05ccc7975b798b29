import { readFile, stat, writeFile } from 'node:fs/promises';
import * as z from 'zod';
import { type Investigation, investigationSchema } from '../api/investigation.ts';
import { JOURNAL_VERSION, type Journal, journalEntrySchema } from '../api/journal.ts';

/** An Investigation with all that it did. */
export interface Case {
  investigation: Investigation;
  /** Empty when the evidence has expired. */
  journal: Journal;
}

const MAX_BYTES = 256 * 1024 * 1024;

/** What `kubectl get investigation NAME -o json` prints is a case too, without a journal. */
const fileSchema = z.preprocess(
  (content) =>
    Object(content).kind === 'Investigation'
      ? { version: JOURNAL_VERSION, investigation: content, journal: [] }
      : content,
  z.object({
    version: z.literal(JOURNAL_VERSION, `this Inquest reads only version ${JOURNAL_VERSION}`),
    investigation: investigationSchema,
    journal: z.array(journalEntrySchema),
  }),
);

export function writeCaseFile(path: string, content: Case & { digest?: unknown }): Promise<void> {
  return writeFile(path, `${JSON.stringify({ version: JOURNAL_VERSION, ...content }, undefined, 1)}\n`);
}

export async function readCaseFile(path: string): Promise<Case> {
  if ((await stat(path)).size > MAX_BYTES) throw new Error(`${path} is larger than the limit of 256 MiB.`);
  const { parseDocuments } = await import('../evidence/bundle-documents.ts');
  const [content] = await parseDocuments(new TextDecoder().decode(await readFile(path)), path);
  const parsed = fileSchema.safeParse(content);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new Error(`${path} is not a saved investigation (${issue?.path.join('.')}: ${issue?.message}).`);
}
