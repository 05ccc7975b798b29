import type { Command } from 'commander';
import { MAX_MESSAGE, MAX_MESSAGES } from '../../api/conversation.ts';
import type { Investigation } from '../../api/investigation.ts';
import { ignoring } from '../../kube/error.ts';
import { INVESTIGATION } from '../../kube/inquest-kinds.ts';
import { oneLine } from '../../report/printable.ts';
import { awaitAnswer } from '../await-answer.ts';
import { type Cluster, connect, durationArgument, type KubeFlags, kubeFlags, outputFlag } from '../flags.ts';
import { getInvestigation } from '../load-case.ts';
import { dataText, print, warn } from '../output.ts';

interface Flags extends KubeFlags {
  wait: boolean;
  timeout: string;
  output: 'text' | 'json' | 'yaml';
}

const TRIES = 20;

/** The patch carries the resourceVersion, so two people who ask at once lose neither message. */
async function appendMessage(cluster: Cluster, name: string, text: string): Promise<Investigation> {
  for (let tries = 0; tries < TRIES; tries++) {
    const current = await getInvestigation(cluster, name);
    const { messages = [], archived } = current.spec;
    if (archived) throw new Error(`${name} is archived. Set spec.archived to false to go on with it.`);
    if (messages.length >= MAX_MESSAGES) throw new Error(`${name} has ${MAX_MESSAGES} messages. Start a new one.`);
    const { resourceVersion } = current.metadata;
    const patch = { metadata: { resourceVersion }, spec: { messages: [...messages, { text }] } };
    const patched = await cluster.client.patch<Investigation>(INVESTIGATION, current, patch).catch(ignoring(409));
    if (patched) return patched;
  }
  throw new Error(`${name} keeps changing. Try again.`);
}

function replyText({ status = {} }: Investigation, message: number): string {
  const replies = status.replies?.filter((reply) => reply.message >= message) ?? [];
  const lines = replies.flatMap(({ text, evidence }) => [
    text,
    ...evidence.map(({ id, quote }) => {
      const command = status.evidence?.find((record) => record.id === id)?.command;
      return `  ${id}: ${oneLine(quote)}${command ? `\n      $ ${oneLine(command)}` : ''}`;
    }),
  ]);
  const question = status.question && `The agent asks: ${status.question}`;
  const ending = status.conditions?.find(({ type }) => type === 'Complete')?.message;
  return [...lines, question].filter(Boolean).join('\n') || `There is no reply. ${ending}`;
}

async function ask(name: string, text: string, flags: Flags): Promise<void> {
  if (!text.trim() || text.length > MAX_MESSAGE) throw new Error(`A message has 1 to ${MAX_MESSAGE} characters.`);
  const cluster = await connect(flags);
  const asked = await appendMessage(cluster, name, text);
  if (!flags.wait) return;
  const answered = await awaitAnswer(cluster, asked, flags.timeout, warn);
  const message = asked.spec.messages?.length ?? 0;
  print(flags.output === 'text' ? replyText(answered, message) : await dataText(answered, flags.output));
}

export function define(command: Command): void {
  kubeFlags(command)
    .argument('<name>', 'the Investigation')
    .argument('<message>', 'a question, an answer, or something that the agent should know')
    .option('--no-wait', 'return as soon as the message is stored')
    .option('--timeout <duration>', 'how long to wait', durationArgument, '30m')
    .addOption(outputFlag('text', 'json', 'yaml'))
    .action(ask);
}
