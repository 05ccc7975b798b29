import { MAX_STATEMENT } from '../../api/assessment.ts';
import { type IncidentSpec, MAX_POST_MORTEM } from '../../api/incident.ts';
import type { PostMortem } from '../../api/learning.ts';
import { oneLine } from '../../report/printable.ts';
import { BadRequest } from '../requests.ts';

const CAUSE = /^(?:(?:the )?root[ -]causes?(?: analysis)?|causes?|what (?:went wrong|happened))$/i;
const RESOLUTION = /^(?:resolution|remediation|mitigation|recovery|(?:the )?fix|solution|what fixed it|next steps)$/i;
const FRONT_MATTER = /^---\n.*?\n---\n/s;

function unmarked(text: string): string {
  return text
    .replace(/^[\s#>*_\d.-]+/, '')
    .replaceAll('**', '')
    .trim();
}

/** What follows a heading, or a label such as `Root cause:`, up to the end of its paragraph. */
function passage(lines: string[], heading: RegExp): string | undefined {
  const start = lines.findIndex((line) => heading.test(unmarked(line).split(':')[0] ?? ''));
  if (start < 0) return undefined;
  const [, ...sameLine] = unmarked(lines[start] ?? '').split(':');
  const following = [sameLine.join(':'), ...lines.slice(start + 1)].filter((line) => !/^[=-]{3,}$/.test(line));
  const [paragraph = ''] = following
    .join('\n')
    .trim()
    .split(/\n\s*\n|(?:^|\n)#|\n(?=[\w *-]{3,30}:[ *])/);
  return oneLine(paragraph.replaceAll('**', ''), MAX_STATEMENT) || undefined;
}

export function postMortemIncident(postMortem: PostMortem, at: string): IncidentSpec {
  const text = postMortem.text
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .slice(0, MAX_POST_MORTEM);
  const lines = text.replace(FRONT_MATTER, '').split('\n');
  const given = (said: string | undefined): string | undefined => oneLine(said ?? '', MAX_STATEMENT) || undefined;
  const cause = given(postMortem.cause) ?? passage(lines, CAUSE);
  if (!cause) throw new BadRequest(`${postMortem.origin} has no section "Root cause". Add one, or give --cause.`);
  return {
    standing: 'PostMortem',
    origin: postMortem.origin.slice(0, 500),
    at,
    symptom: given(unmarked(lines.find((line) => line.trim()) ?? '').replace(/^post-?mortem\W*/i, '')),
    cause,
    resolution: given(postMortem.resolution) ?? passage(lines, RESOLUTION),
    text,
  };
}
