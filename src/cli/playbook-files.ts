import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { type Playbook, type PlaybookProblem, playbookSchema } from '../api/playbook.ts';
import { isMap, parseDocuments } from '../evidence/bundle-documents.ts';
import { playbookLibrary } from '../playbook/library.ts';
import { validatePlaybook } from '../playbook/validate.ts';
import { READ_TOOLS } from '../tools/read-tools.ts';

const MAX_FILE_BYTES = 1024 * 1024;
const envelopeSchema = playbookSchema.extend({ spec: z.unknown(), status: z.unknown().optional() });

export interface PlaybookFiles {
  playbooks: Playbook[];
  /** One line each: the file, the playbook, the step, the field and what is wrong. */
  problems: string[];
}

export function problemText({ step, field, message }: PlaybookProblem): string {
  return `${step ? `step ${step}, ` : ''}${field}: ${message}`;
}

function filesAt(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`There is no file ${path}.`);
  if (stats.isDirectory()) {
    const names = readdirSync(path).filter((name) => /^[^.].*\.(?:ya?ml|json)$/i.test(name));
    return names.sort().flatMap((name) => filesAt(join(path, name)));
  }
  if (stats.size > MAX_FILE_BYTES) throw new Error(`${path} is larger than the limit of 1 MiB.`);
  return [path];
}

/** Fields that the schema dropped. A misspelled `when` would otherwise make a branch unconditional. */
function unknownFields(written: unknown, kept: unknown, path: string): string[] {
  if (typeof written !== 'object' || written === null) return [];
  return Object.entries(written).flatMap(([key, item]) =>
    key in Object(kept) ? unknownFields(item, Object(kept)[key], `${path}.${key}`) : [`${path}.${key}`],
  );
}

/** The API server drops a field that is null, as an empty `let:` is. */
function withoutNulls(document: unknown): unknown {
  return JSON.parse(JSON.stringify(document), (_, value) => value ?? undefined);
}

/** Reads and checks the Playbook manifests in files and folders. Manifests of other kinds are passed over. */
export async function readPlaybookFiles(paths: string[]): Promise<PlaybookFiles> {
  const fileOf = new Map<Playbook, string>();
  const problems: string[] = [];
  for (const file of paths.flatMap(filesAt)) {
    const documents = await parseDocuments(new TextDecoder().decode(readFileSync(file)), file);
    const listed = documents.flatMap((document) =>
      isMap(document) && document.kind === 'List' ? document.items : document,
    );
    for (const document of listed
      .filter(isMap)
      .filter(({ kind }) => !kind || /^playbook$/i.test(String(kind)))
      .map(withoutNulls)) {
      const envelope = envelopeSchema.safeParse(document);
      const playbook = playbookSchema.safeParse(document).data;
      const found = !envelope.success
        ? envelope.error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`)
        : playbook
          ? unknownFields(envelope.data.spec, playbook.spec, 'spec').map((field) => `${field}: unknown field`)
          : validatePlaybook(envelope.data.spec, READ_TOOLS).map(problemText);
      problems.push(...found.map((problem) => `${file}: ${envelope.data?.metadata.name ?? 'manifest'}: ${problem}`));
      if (playbook) fileOf.set(playbook, file);
    }
  }
  const playbooks = [...fileOf.keys()];
  if (playbooks.length + problems.length === 0) throw new Error(`There is no Playbook in ${paths.join(', ')}.`);
  const { entries } = playbookLibrary({ own: playbooks }, READ_TOOLS);
  for (const [playbook, file] of fileOf) {
    const { name } = playbook.metadata;
    const entry = entries.find((one) => one.origin === 'own' && one.playbook.metadata.name === name);
    const twin = playbooks.find((one) => one.metadata.name === name) !== playbook ? ['the name is used twice'] : [];
    problems.push(
      ...[...twin, ...(entry?.problems ?? []).map(problemText)].map((problem) => `${file}: ${name}: ${problem}`),
    );
  }
  return { playbooks, problems };
}

export async function validPlaybooks(paths: string[]): Promise<Playbook[]> {
  const { playbooks, problems } = await readPlaybookFiles(paths);
  if (problems.length > 0) throw new Error(problems.join('\n'));
  return playbooks;
}
