import * as z from 'zod';
import { API_VERSION, GROUP, metadataSchema } from './common.ts';

/** The UID of the Investigation that a Transcript belongs to. A name would not fit in a label. */
export const OWNER_LABEL = `${GROUP}/investigation-uid`;
/** The length of `spec.data`, so that the total can be counted from metadata alone. */
export const SIZE_ANNOTATION = `${GROUP}/bytes`;

export const transcriptSpecSchema = z.object({
  investigation: z.string().max(253).describe('The name of the Investigation whose journal this is a part of.'),
  format: z.int().min(1).describe('The version of the format of data.'),
  offset: z.int().min(0).describe('How many journal entries come before this part.'),
  entries: z.int().min(1).describe('How many journal entries this part holds.'),
  data: z.string().max(1_400_000).describe('The entries: JSON, gzipped, in base64. `inquest trace` shows them.'),
});

export const transcriptSchema = z.object({
  apiVersion: z.literal(API_VERSION),
  kind: z.literal('Transcript'),
  metadata: metadataSchema,
  spec: transcriptSpecSchema.describe('One part of the journal of an Investigation. It cannot be changed.'),
});
export type Transcript = z.infer<typeof transcriptSchema>;
