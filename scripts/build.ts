import { rmSync } from 'node:fs';
import { build } from 'esbuild';
import { embedPlaybooks } from './embed-playbooks.ts';

rmSync('dist', { recursive: true, force: true });
await build({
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
});
