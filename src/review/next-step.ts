import * as z from 'zod';
import type { NextStep } from '../api/assessment.ts';
import { cutAtSentence } from './sentences.ts';

export const modelStepSchema = z.object({
  description: z.string(),
  command: z.string().nullable().default(null).describe('One kubectl command.'),
});

const PLAIN_KUBECTL = /^kubectl( +(?:[\w@%+=:,./-]|'[^'\p{Cc}]*')+)+$/u;
const REACHES_OUT = /:\/\/|\s(exec|debug|run|cp|attach|proxy|config|-s|--server|--token|--kubeconfig|--as)\b/;

/** People paste commands, and a log can steer a model. So its command is kept only if it is one plain kubectl call. */
export function nextStepOf({ description, command }: z.infer<typeof modelStepSchema>): NextStep {
  const safe =
    command !== null &&
    command.length <= 1000 &&
    PLAIN_KUBECTL.test(command) &&
    !REACHES_OUT.test(command.replaceAll("'", ''));
  return { description: cutAtSentence(description, 500), ...(safe && { command }) };
}
