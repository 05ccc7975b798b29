import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { run } from './run.ts';

const PACKAGES = {
  etcd: 'etcd',
  'kube-apiserver': 'kubernetes-server',
  'kube-controller-manager': 'kubernetes-server',
  kubectl: 'kubernetes-client',
  helm: 'kubernetes-helm',
};
export type Program = keyof typeof PACKAGES;
export type Binaries = Record<Program, string>;

export class MissingBinaries extends Error {}

const INSTALLED = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'inquest', 'kubernetes');

function locate(program: string): string | undefined {
  return [process.env.KUBEBUILDER_ASSETS, ...(process.env.PATH ?? '').split(delimiter), join(INSTALLED, 'bin')]
    .flatMap((folder) => (folder ? [join(folder, program)] : []))
    .find((path) => existsSync(path));
}

async function install(missing: Program[]): Promise<void> {
  const installer = ['micromamba', 'mamba', 'conda'].map(locate).find(Boolean);
  if (!installer) {
    throw new MissingBinaries(
      `Install micromamba, which will fetch ${missing.join(', ')}, or put those on PATH or in KUBEBUILDER_ASSETS.`,
    );
  }
  const packages = [...new Set(missing.map((program) => PACKAGES[program]))];
  console.error(`Installing ${packages.join(', ')} from conda-forge into ${INSTALLED}`);
  const verb = existsSync(join(INSTALLED, 'conda-meta')) ? 'install' : 'create';
  await run(installer, [verb, '-y', '-q', '-p', INSTALLED, '--override-channels', '-c', 'conda-forge', ...packages]);
}

/** Finds the programs in KUBEBUILDER_ASSETS or on PATH, and installs those that are in neither. */
export async function findBinaries<Wanted extends Program>(wanted: Wanted[]): Promise<Record<Wanted, string>> {
  const missing = wanted.filter((program) => !locate(program));
  if (missing.length > 0) await install(missing);
  return Object.fromEntries(wanted.map((program) => [program, locate(program)])) as Record<Wanted, string>;
}

export function findClusterBinaries(): Promise<Binaries> {
  return findBinaries(Object.keys(PACKAGES) as Program[]);
}
