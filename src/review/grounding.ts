import type { Assessment, Citation } from '../api/assessment.ts';
import { type ObjectRef, refText } from '../api/common.ts';
import { citationProblem, type Records } from '../evidence/records.ts';

/** A shorter quote is in nearly every record, and proves nothing. */
const MIN_QUOTE = 6;

export function quoteProblems(citations: Citation[], records: Records): string[] {
  return citations.flatMap((citation) => {
    const short = citation.quote.trim().length < MIN_QUOTE ? `The quote from ${citation.id} is too short.` : [];
    return citationProblem(citation, records.get(citation.id)) ?? short;
  });
}

function names(text: string, name: string): boolean {
  return new RegExp(`(?<![\\w-])${name.replace(/[^\w]/g, '\\$&')}(?![\\w-])`).test(text);
}

/** A failed read only echoes the name that was asked for, so it is no proof that anything bears that name. */
function namingProblems(object: ObjectRef, citations: Citation[], records: Records): string[] {
  const named = citations.some(({ id }) => {
    const record = records.get(id);
    return record && !record.failure && (names(record.text, object.name) || names(record.command, object.name));
  });
  return named ? [] : [`No cited record names ${refText(object)}. If it is absent, cite what refers to it.`];
}

/** Why code won't take a model's conclusion. Empty when every quote and object is borne out by its records. */
export function groundingProblems({ findings, rootCause }: Assessment, records: Records): string[] {
  const all = findings.flatMap((finding) => finding.evidence);
  const causes = findings.filter((finding) => finding.role === 'Cause').flatMap((finding) => finding.evidence);
  const problems = [
    ...quoteProblems(all, records),
    ...findings.flatMap((finding) => namingProblems(finding.object, all, records)),
    ...(rootCause && causes.length === 0 ? ['A cause needs a finding with the role Cause.'] : []),
    ...(rootCause && causes.length > 0 ? namingProblems(rootCause.object, causes, records) : []),
  ];
  return [...new Set(problems)];
}
