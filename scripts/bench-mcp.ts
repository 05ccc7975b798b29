// Times `diagnose` over MCP beside the same Investigation, and fails if its median is over 20% slower.
import { mcpRow } from './bench/mcp.ts';
import { onThrowaway } from './bench/throwaway.ts';
import { buildProgram } from './cluster/operator-process.ts';

const MAX_RATIO = 1.2;
const SIZES = [
  { services: 4, podsEach: 1 },
  { services: 25, podsEach: 4 },
];

await buildProgram();
for (const size of SIZES) {
  for (const { name, value, baseline } of await onThrowaway(mcpRow(size, 40))) {
    if (!baseline) continue;
    const ratio = value / baseline.value;
    const pods = size.services * size.podsEach;
    console.log(`${pods} pods, ${name}: ${value.toFixed(0)} ms, ${ratio.toFixed(2)}x ${baseline.value.toFixed(0)} ms`);
    if (name.endsWith('median') && ratio > MAX_RATIO) process.exitCode = 1;
  }
}
