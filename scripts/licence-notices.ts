import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Metafile } from 'esbuild';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(licen[cs]e|copying|notice)/i;

function notice(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LEGAL_FILE.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').trim());
  if (!license && texts.length === 0) throw new Error(`${name} states no licence, so it can't be bundled.`);
  return [`${name} ${version} (${license ?? 'see below'})`, ...texts].join('\n\n');
}

/** The licence and notice files of every package that went into the bundle. */
export function licenceNotices({ inputs }: Metafile): string {
  const folders = new Set(Object.keys(inputs).flatMap((path) => PACKAGE_FOLDER.exec(path)?.[0] ?? []));
  const notices = new Set([...folders].filter((folder) => !folder.startsWith('(disabled)')).map(notice));
  return `${['Inquest includes these packages.', ...[...notices].sort()].join(`\n\n${'='.repeat(80)}\n`)}\n`;
}
