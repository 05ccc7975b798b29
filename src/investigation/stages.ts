import { runPlaybooks } from './playbook-stage.ts';
import type { Ending, Run } from './ports.ts';

export async function runStages(run: Run): Promise<Ending> {
  const handled = await run.ports.handle?.(run);
  if (handled) return handled;
  if (run.input.type === 'start') {
    const diagnosis = await runPlaybooks(run);
    const triage = await run.ports.triage?.(run, diagnosis);
    if (triage?.end) return triage.end;
  }
  return { phase: 'Complete', reason: 'Finished', message: 'The investigation has finished.' };
}
