import * as z from 'zod';
import type { Investigation } from '../../api/investigation.ts';
import { entriesOf, type Journal } from '../../api/journal.ts';
import {
  type Draft,
  draftSchema,
  type ProposalSummary,
  type ProposalType,
  proposalTypeSchema,
} from '../../api/sharing.ts';

export const PROPOSAL_ENTRY = 'proposal';

/** The data of a journal entry: a draft, or why there is none. */
const answerSchema = z.object({
  number: z.int(),
  type: proposalTypeSchema,
  draft: draftSchema.optional(),
  refusal: z.string().optional(),
});
export type Answer = z.infer<typeof answerSchema>;

export interface Proposal extends ProposalSummary {
  /** Absent if it was refused, or the Transcript has expired. */
  draft?: Draft;
  /** The Playbook or the pull request that approval made. */
  approved?: string;
}

export function answersOf(journal: Journal): Answer[] {
  const entries = entriesOf(journal, 'feature').filter(({ name }) => name === PROPOSAL_ENTRY);
  return entries.flatMap(({ data }) => answerSchema.safeParse(data).data ?? []);
}

/** Every proposal that has been answered, oldest first. */
export function proposalsOf({ spec, status }: Investigation, journal: Journal): Proposal[] {
  const drafts = new Map(answersOf(journal).map(({ number, draft }) => [number, draft]));
  return (status?.proposals ?? []).map((summary) => ({
    ...summary,
    draft: drafts.get(summary.number),
    approved: spec.proposals?.[summary.number - 1]?.approved,
  }));
}

/** A revision that was refused leaves the draft before it standing. */
export function latestDraft(proposals: Proposal[], type: ProposalType): Proposal | undefined {
  return proposals.findLast((proposal) => proposal.type === type && proposal.draft);
}
