import { createServer } from 'node:http';
import { startControlPlane } from '../../scripts/cluster/control-plane.ts';
import { installRelease } from '../../scripts/cluster/release.ts';
import { listenOnLoopback } from '../../scripts/cluster/run.ts';

/** One cluster for the whole run, with the chart's default release. */
export default async function setup(project) {
  const plane = await startControlPlane();
  await installRelease(plane.cluster, 'inquest');

  // Test files run in other processes, and only this one can restart its children.
  const control = createServer((request, response) => {
    (request.url === '/stop' ? plane.stopApiServer() : plane.startApiServer()).then(
      () => response.end(),
      (error) => response.writeHead(500).end(error.message),
    );
  });
  project.provide('cluster', plane.cluster.address);
  project.provide('control', `http://127.0.0.1:${await listenOnLoopback(control)}`);

  return async () => {
    control.close().closeAllConnections();
    await plane.stop();
  };
}
