import * as z from 'zod';
import { citationSchema } from './assessment.ts';

export const MAX_MESSAGE = 4000;
export const MAX_MESSAGES = 100;

export const messageSchema = z.object({
  text: z.string().min(1).max(MAX_MESSAGE).describe('A question, an answer, or something that the agent should know.'),
  author: z.enum(['Person', 'Autopilot']).optional().describe('Who wrote it. The default is Person.'),
});
export type Message = z.infer<typeof messageSchema>;

export const replySchema = z.object({
  message: z.int().describe('How many of spec.messages had been read: it answers the last of them.'),
  text: z.string().describe('The reply.'),
  evidence: z.array(citationSchema).describe('The quotes that it rests on.'),
});
export type Reply = z.infer<typeof replySchema>;
