import type { Command } from 'commander';
import { runOperator } from '../../operator/run.ts';
import type { KubeFlags } from '../flags.ts';

export function define(command: Command): void {
  command
    .option('--context <name>', 'the kubeconfig context')
    .option('--kubeconfig <file>', 'the kubeconfig file')
    .action(({ kubeconfig, context }: KubeFlags) => runOperator({ kubeconfig, context }));
}
