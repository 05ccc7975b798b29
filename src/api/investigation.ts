import * as z from 'zod';
import { alertSchema } from './alert.ts';
import { assessmentSchema } from './assessment.ts';
import { API_VERSION, conditionSchema, durationSchema, metadataSchema, objectRefSchema } from './common.ts';
import { evidenceSummarySchema } from './evidence.ts';

export const investigationSpecSchema = z.object({
  symptom: z.string().max(4000).optional().describe('What is wrong, in your words.'),
  target: objectRefSchema.optional().describe('Where the symptom shows. The kind may be written as kubectl takes it.'),
  alert: alertSchema.optional().describe('The alert that reported it.'),
  notes: z.string().max(16_000).optional().describe('Anything else that you know.'),
  links: z.array(z.string().max(2000)).max(20).optional().describe('Related threads, tickets or dashboards.'),
  mode: z
    .enum(['Auto', 'Playbooks', 'Agent'])
    .optional()
    .describe(
      'Auto (the default) asks the model only when the playbooks have no answer. Playbooks never does, Agent always.',
    ),
  playbook: z.string().max(253).optional().describe('Walk only this playbook.'),
  lookback: durationSchema.optional().describe('How far back to look. The default is 60m.'),
  rerun: z.int().min(0).optional().describe('Raise this number to investigate again.'),
});
export type InvestigationSpec = z.infer<typeof investigationSpecSchema>;

export const reviewSchema = z.object({
  verdict: z.enum(['Supported', 'Rejected', 'Failed']).describe('Whether the conclusion stands.'),
  method: z.enum(['Checks', 'Model']).describe('Checks by code alone, or those and a reviewer model.'),
  explanation: z.string().max(4000).describe('Why.'),
});
export type Review = z.infer<typeof reviewSchema>;

export const investigationStatusSchema = z.object({
  phase: z
    .enum(['Pending', 'Running', 'Reviewing', 'Waiting', 'Complete', 'Failed'])
    .optional()
    .describe('How far the investigation has come.'),
  ...assessmentSchema.partial().shape,
  evidence: z.array(evidenceSummarySchema).optional().describe('The records that findings cite.'),
  review: reviewSchema.optional().describe('The review of the conclusion.'),
  summary: z.string().optional().describe('The whole answer in Markdown, ready to paste into a ticket.'),
  conditions: z
    .array(conditionSchema)
    .optional()
    .describe('Complete is True once the latest spec has been dealt with.'),
});
export type InvestigationStatus = z.infer<typeof investigationStatusSchema>;

export const investigationSchema = z.object({
  apiVersion: z.literal(API_VERSION),
  kind: z.literal('Investigation'),
  metadata: metadataSchema,
  spec: investigationSpecSchema,
  status: investigationStatusSchema.optional(),
});
export type Investigation = z.infer<typeof investigationSchema>;
