import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { Agent, request as httpsRequest } from 'node:https';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll } from 'vitest';
import { listenOnLoopback } from '../../scripts/cluster/run.ts';
import { cluster } from './cluster.ts';

const proxies = [];
afterAll(() => {
  for (const close of proxies) close();
});

/**
 * A loopback proxy in front of the API server, with a kubeconfig that reaches it as `identity`.
 * `proxy.fault(call)` is asked about each request. It may wait, and may answer with one of:
 *   'reset'    break the connection without passing the request on
 *   'lose'     pass the request on, and break the connection in place of the answer
 *   'stall'    send the headers, and then nothing
 *   {status, headers, body}   answer in the API server's place
 */
export async function faultProxy(identity) {
  const agent = new Agent({ keepAlive: true, ca: readFileSync(join(cluster.address.folder, 'apiserver.crt')) });
  const watches = new Set();
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, 'http://proxy');
    const call = {
      method: request.method,
      path: url.pathname,
      query: url.searchParams,
      watch: url.searchParams.has('watch'),
      user: request.headers['impersonate-user'],
      body: await buffer(request).catch(() => Buffer.alloc(0)),
    };
    proxy.calls.push(call);
    const fault = await proxy.fault(call);
    if (fault === 'reset') return void request.socket.destroy();
    if (fault === 'stall') return response.flushHeaders();
    if (fault?.status) return void response.writeHead(fault.status, fault.headers).end(fault.body);

    const { method, headers } = request;
    const upstream = httpsRequest(cluster.address.server + request.url, {
      method,
      agent,
      headers: { ...headers, host: '127.0.0.1' },
    });
    upstream.on('error', () => request.socket.destroy());
    upstream.on('response', (answer) => {
      call.status = answer.statusCode;
      answer.on('error', () => request.socket.destroy());
      if (fault === 'lose') return void answer.resume().on('end', () => request.socket.destroy());
      response.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.pipe(response);
      if (!call.watch) return;
      const watch = { answer, response };
      watches.add(watch);
      response.on('close', () => watches.delete(watch) && upstream.destroy());
    });
    upstream.end(call.body);
  });

  const config = JSON.parse(readFileSync(identity.kubeconfig, 'utf8'));
  const address = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  config.clusters[0].cluster = { server: address, 'insecure-skip-tls-verify': true };
  const proxy = {
    kubeconfig: join(cluster.address.folder, `kubeconfig-${randomUUID()}`),
    calls: [],
    fault: () => undefined,
    breakWatches: () => watches.forEach(({ response }) => void response.destroy()),
    /** The open watches stay open, and pass nothing on any more. */
    stallWatches: () => watches.forEach(({ answer }) => void answer.unpipe()),
    /** Holds back requests that match. `reached` resolves at the first, and `release` lets them all go on. */
    hold(matches) {
      let release = () => {};
      const released = new Promise((resolve) => (release = () => resolve(undefined)));
      const reached = new Promise((resolve) => {
        proxy.fault = (call) => {
          if (!matches(call)) return undefined;
          resolve(call);
          return released;
        };
      });
      return { reached, release };
    },
  };
  writeFileSync(proxy.kubeconfig, JSON.stringify(config));
  proxies.push(
    () => server.close().closeAllConnections(),
    () => agent.destroy(),
  );
  return proxy;
}
