import { rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { embedPlaybooks } from './embed-playbooks.ts';
import { licenceNotices } from './licence-notices.ts';

rmSync('dist', { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: { inquest: 'src/cli/main.ts' },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  minify: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // Bundled CommonJS libraries still require Node's own modules.
  banner: { js: "import{createRequire as __require}from'node:module';const require=__require(import.meta.url);" },
  plugins: [embedPlaybooks],
  logLevel: 'warning',
  metafile: true,
  legalComments: 'none',
});
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', licenceNotices(metafile));
