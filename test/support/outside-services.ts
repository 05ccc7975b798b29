// Loopback stand-ins for what lies outside the cluster: an MCP server on the official SDK, Slack and incident.io.
import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { listenOnLoopback } from '../../scripts/cluster/run.ts';

export const TOKEN = 'outside-token-0123456789';
export const PLANTED = 'Zq81-planted-secret-77';
export const THREAD = 'https://example.slack.com/archives/C0SHOP/p1700000000000100';
const INCIDENT_ID = '01FDAG4SAP5TYPT98WGR2N7W91';
const text = (said) => ({ content: [{ type: 'text', text: said }] });

function releasesServer(calls) {
  const server = new McpServer({ name: 'releases', version: '1' });
  const inputSchema = z.object({ service: z.string().describe('Its name.'), namespace: z.string() });
  const tool = (name, annotations, answer) =>
    server.registerTool(name, { description: `The tool ${name}.`, inputSchema, annotations }, (args) => {
      calls.push({ name, ...args });
      return answer(args);
    });
  tool('history', { readOnlyHint: true }, ({ service }) =>
    text(`${service} lost its memory in release 41, password=${PLANTED}`),
  );
  tool('long', undefined, () => text('word '.repeat(20_000)));
  tool('huge', undefined, () => text('word '.repeat(400_000)));
  tool('slow', undefined, () => new Promise(() => {}));
  tool('fails', undefined, () => ({ ...text("another tenant's name"), isError: true }));
  tool('unlisted', { readOnlyHint: true }, () => text('no'));
  tool('promote', { readOnlyHint: false }, () => text('no'));
  return server;
}

/** Slack answers 200 to everything, and says in the body what went wrong. */
function slack(query, authorized, said) {
  if (!authorized) return { ok: false, error: 'invalid_auth' };
  if (query.get('channel') !== 'C0SHOP') return { ok: false, error: 'channel_not_found' };
  if (query.get('ts') !== '1700000000.000100') return { ok: false, error: 'thread_not_found' };
  const messages = [
    { type: 'message', ts: '1700000000.000100', text: '', attachments: [{ title: 'FIRING', text: said }] },
    { type: 'message', ts: '1700000060.000200', text: `errors &gt; 5% with password=${PLANTED}` },
  ];
  return { ok: true, has_more: false, messages };
}

function incidentIo({ pathname, searchParams }) {
  if (pathname === '/v2/incident_updates' && searchParams.get('incident_id') === INCIDENT_ID) {
    const updates = [
      { created_at: '2027-01-01T10:00:00Z', message: 'Began after a release.' },
      { created_at: '2027-01-01T09:00:00Z' },
    ];
    return Response.json({ incident_updates: updates, pagination_meta: { page_size: 100 } });
  }
  const visibility = { '/v2/incidents/12': 'public', '/v2/incidents/13': 'private' }[pathname];
  if (!visibility) return Response.json({ type: 'not_found' }, { status: 404 });
  const incident = {
    id: INCIDENT_ID,
    reference: 'INC-12',
    name: 'Orders fail',
    incident_status: { name: 'Triage' },
    visibility,
  };
  return Response.json({ incident });
}

/** `said` is the first message of the Slack thread. */
export async function outsideServices(said = 'orders fail') {
  const calls = [];
  const paths = [];
  const mcp = createMcpHandler(() => releasesServer(calls));
  const answer = (request) => {
    const url = new URL(request.url);
    const authorized = request.headers.get('authorization') === `Bearer ${TOKEN}`;
    paths.push(url.pathname);
    if (url.pathname === '/conversations.replies') return Response.json(slack(url.searchParams, authorized, said));
    if (!authorized) return new Response(null, { status: 401 });
    return url.pathname === '/mcp' ? mcp.fetch(request) : incidentIo(url);
  };
  const server = createServer(getRequestListener(answer, { overrideGlobalObjects: false }));
  const url = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  return { url, calls, paths, close: () => void server.close().closeAllConnections() };
}
