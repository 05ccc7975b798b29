import type { InvestigationSpec } from '../../api/investigation.ts';
import { type EntryOf, entriesOf, type Journal, type JournalEntry, type ToolResult } from '../../api/journal.ts';
import { isMap } from '../../evidence/bundle-documents.ts';
import { traceOf } from '../../report/trace.ts';

export type Actor = 'person' | 'agent' | 'autopilot' | 'reviewer' | 'code';

/** One thing that was done. */
export interface Act {
  at: string;
  actor: Actor;
  text: string;
  details?: string[];
  /** For a tool call. Text, if a model wrote something other than an object. */
  args?: Record<string, unknown> | string;
  /** What the call gave. Absent while it runs, and when a record holds it. */
  result?: string;
  record?: string;
  failed?: boolean;
}

export interface Run {
  type: string;
  at: string;
  acts: Act[];
}

function actorOf(entry: JournalEntry, { messages = [] }: InvestigationSpec): Actor {
  if (entry.kind === 'message') return messages[entry.number - 1]?.author === 'Autopilot' ? 'autopilot' : 'person';
  if (entry.kind === 'reply') return 'agent';
  if (entry.kind === 'conclusion' && entry.by !== 'playbooks') return entry.by;
  return entry.kind === 'review' && entry.review.method === 'Model' ? 'reviewer' : 'code';
}

function argumentsOf(written: string): Act['args'] {
  try {
    const args: unknown = JSON.parse(written);
    return isMap(args) ? args : written;
  } catch {
    return written;
  }
}

/** Of what features keep in the journal, a guided move and a fix are things done. The rest is bookkeeping. */
function featureActs({ at, status = {} }: EntryOf<'feature'>, { moves }: InvestigationSpec): Act[] {
  const move = status.guided && moves?.[status.guided.handled - 1];
  if (move) return [{ at, actor: 'person', text: [move.action, move.text].filter(Boolean).join(': ') }];
  return status.fix ? [{ at, actor: 'code', text: `fix (${status.fix.class}): ${status.fix.description}` }] : [];
}

function actsOf(entry: JournalEntry, opening: JournalEntry, results: ToolResult[], spec: InvestigationSpec): Act[] {
  const { at } = entry;
  if (entry.kind === 'request' || entry.kind === 'results') return [];
  if (entry.kind === 'feature') return featureActs(entry, spec);
  if (entry.kind === 'records') {
    return entry.records
      .filter(({ id }) => !results.some(({ record }) => record === id))
      .map(({ id, tool, args, failure }) => {
        return { at, actor: 'code', text: tool, args, record: id, failed: !!failure };
      });
  }
  if (entry.kind === 'turn') {
    const calls = entry.turn.calls.map(({ id, name, args }): Act => {
      const { text, record, error } = results.find(({ callId }) => callId === id) ?? {};
      return {
        at,
        actor: 'agent',
        text: name,
        args: argumentsOf(args),
        record,
        result: record ? undefined : text,
        failed: error,
      };
    });
    return entry.turn.text ? [{ at, actor: 'agent', text: entry.turn.text }, ...calls] : calls;
  }
  // The rest is worded as `inquest trace` words it.
  return (traceOf([opening, entry])[0]?.children ?? []).map(({ text, children }) => {
    return { at, actor: actorOf(entry, spec), text, details: children?.map((child) => child.text) };
  });
}

export function activityOf(journal: Journal, spec: InvestigationSpec): Run[] {
  const results = entriesOf(journal, 'results').flatMap((entry) => entry.results);
  const starts = entriesOf(journal, 'input').map((opening) => ({ opening, index: journal.indexOf(opening) }));
  return starts.map(({ opening, index }, run) => ({
    type: opening.input.type,
    at: opening.at,
    acts: journal.slice(index + 1, starts[run + 1]?.index).flatMap((entry) => actsOf(entry, opening, results, spec)),
  }));
}
