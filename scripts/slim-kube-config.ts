import type { Plugin } from 'esbuild';

const NAMESPACE = 'slim-kube-config';

/** KubeConfig takes two small things from the index of all generated clients, whose 3 MB every command would then load. */
export const slimKubeConfig: Plugin = {
  name: NAMESPACE,
  setup(build): void {
    build.onResolve({ filter: /^\.\/gen\/index\.js$/ }, ({ importer, resolveDir }) =>
      /client-node[\\/]dist[\\/]config\.js$/.test(importer)
        ? { path: 'index', namespace: NAMESPACE, pluginData: resolveDir }
        : undefined,
    );
    build.onLoad({ filter: /^index$/, namespace: NAMESPACE }, ({ pluginData }) => ({
      contents: "export * from './gen/configuration.js'; export * from './gen/servers.js';",
      resolveDir: pluginData as string,
    }));
  },
};
