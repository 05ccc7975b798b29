import * as z from 'zod';

export const alertSchema = z.object({
  name: z.string().min(1).max(253).describe('The name of the alert rule.'),
  status: z.enum(['firing', 'resolved']).optional().describe('Whether it still fires. The default is firing.'),
  fingerprint: z.string().max(253).optional().describe('What identifies the alert at its source.'),
  startsAt: z.string().max(40).optional().describe('When it began to fire.'),
  endsAt: z.string().max(40).optional().describe('When it resolved.'),
  labels: z.record(z.string(), z.string().max(1024)).meta({ maxProperties: 64 }).optional().describe('Its labels.'),
  annotations: z
    .record(z.string(), z.string().max(4096))
    .meta({ maxProperties: 64 })
    .optional()
    .describe('Its annotations.'),
});
export type Alert = z.infer<typeof alertSchema>;
