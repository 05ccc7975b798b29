import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Cluster } from '../cluster/cluster.ts';
import { listenOnLoopback } from '../cluster/run.ts';

export const TOKEN = 'intake-0123456789abcdef';
export const SINK_TOKEN = 'sink-0123456789abcdef';

export interface Heard {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  at: number;
}

export interface Listener {
  url: string;
  heard: Heard[];
  answer(request: Heard, response: ServerResponse): void;
  close(): void;
}

/** A server on loopback that keeps what it is sent. */
export async function listen(): Promise<Listener> {
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => '');
    const heard = { path: request.url ?? '', headers: request.headers, body, at: performance.now() };
    listener.heard.push(heard);
    listener.answer(heard, response);
  });
  const listener: Listener = {
    url: `http://127.0.0.1:${await listenOnLoopback(server)}`,
    heard: [],
    answer: (_request, response) => void response.end(),
    close: () => server.close().closeAllConnections(),
  };
  return listener;
}

/** The Secrets `intake` and `sink`. */
export async function storeCredentials(cluster: Cluster, namespace: string): Promise<void> {
  const secrets = Object.entries({ intake: { token: TOKEN, pagerduty: TOKEN }, sink: { token: SINK_TOKEN } });
  await cluster.admin.apply(
    ...secrets.map(([name, stringData]) => ({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { namespace, name },
      stringData,
    })),
  );
}

/** Settings that take alerts, and tell one webhook. */
export function alertConfig(sink: Listener): object {
  return {
    intake: { secret: 'intake' },
    delivery: { sinks: [{ name: 'hook', webhook: { url: sink.url, secret: 'sink' } }] },
  };
}

export function alertOn(namespace: string, fingerprint: string, labels: object = {}, startsAt = new Date()): object {
  return {
    status: 'firing',
    fingerprint,
    startsAt,
    endsAt: '0001-01-01T00:00:00Z',
    labels: { alertname: 'HighErrorRate', namespace, deployment: 'app-0', ...labels },
    annotations: {},
  };
}

/** Posts as Alertmanager does. */
export function postAlerts(operator: string, alerts: object[], groupKey = '{}:{}'): Promise<Response> {
  return fetch(`${operator}/webhooks/alertmanager`, {
    method: 'POST',
    headers: { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' },
    body: JSON.stringify({ version: '4', groupKey, alerts }),
  });
}

/** 500 alerts on the callers of one dependency, in groups of 25. */
export function stormOn(namespace: string, callers = ['app-0']): object[][] {
  return Array.from({ length: 20 }, (_, group) =>
    Array.from({ length: 25 }, (_, n) =>
      alertOn(namespace, `storm-${group}-${n}`, { deployment: callers[n % callers.length], route: `/${group}/${n}` }),
    ),
  );
}
