import type { Command } from 'commander';
import { type MemoryFlags, memoryFlags, sendFeedback } from '../feedback.ts';

export function define(command: Command): void {
  memoryFlags(command)
    .argument('<name>', 'the Investigation')
    .action((name: string, flags: MemoryFlags) => sendFeedback(name, { verdict: 'Confirmed' }, flags));
}
