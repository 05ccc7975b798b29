import { createReadStream, existsSync, statSync } from 'node:fs';
import { createServer, type Server } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

const LOG_PATH = /^\/containerLogs\/([a-z0-9-]+)\/([a-z0-9][a-z0-9.-]*)\/([a-z0-9-]+)$/;
const ROTATION_BYTES = 12 * 2 ** 20;
const TIMESTAMP = /^\d{4}-\d\d-\d\dT[\d:.]+Z /;

/** The kubelet rotates logs, and serves only the newest file. */
function newestPart(file: string): Promise<string> {
  return text(createReadStream(file, { start: Math.max(0, statSync(file).size - ROTATION_BYTES) }));
}

function select(log: string, query: URLSearchParams): Buffer {
  const sinceSeconds = Number(query.get('sinceSeconds') ?? Number.POSITIVE_INFINITY);
  const since = query.has('sinceTime') ? Date.parse(query.get('sinceTime') ?? '') : Date.now() - sinceSeconds * 1000;
  const all = log.split(/(?<=\n)/);
  const lines = all
    .slice(Math.max(0, all.length - Number(query.get('tailLines') ?? all.length)))
    .filter((line) => !(Date.parse(TIMESTAMP.exec(line)?.[0].trim() ?? '') < since))
    .map((line) => (query.get('timestamps') === 'true' ? line : line.replace(TIMESTAMP, '')));
  return Buffer.from(lines.join('')).subarray(0, Number(query.get('limitBytes') ?? Number.POSITIVE_INFINITY));
}

/** A stand-in for the one kubelet endpoint that Inquest needs. It serves a folder laid out as a bundle's logs/. */
export function kubeletServer(logs: string, tls: { cert: Buffer; key: Buffer }): Server {
  return createServer(tls, async (request, response): Promise<void> => {
    const url = new URL(request.url ?? '', 'https://kubelet');
    const [, namespace, pod, container] = LOG_PATH.exec(url.pathname) ?? [];
    if (!namespace || !pod) return void response.writeHead(404).end();
    const previous = url.searchParams.get('previous') === 'true';
    const file = join(logs, namespace, pod, `${container}${previous ? '.previous' : ''}.log`);
    if (existsSync(file)) response.end(select(await newestPart(file), url.searchParams));
    else if (!previous) response.end();
    else response.writeHead(400).end(`previous terminated container "${container}" in pod "${pod}" not found`);
  });
}
