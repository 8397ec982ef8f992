import { test as base } from '@playwright/test';
import { ControlPlane, type ControlPlaneOptions } from './cluster/control-plane';
import { temporaryFolder } from './support/child';
import { Engine, type EngineOptions } from './support/engine';
import { type ServeOptions, Server } from './support/product';
import { type Protocol, Relay } from './watch/relay';

export { expect } from '@playwright/test';

const START_TIMEOUT = 240_000;

interface WorkerFixtures {
  /** Shared by the specs of one folder that a worker runs: keep to namespaces and API groups of your own, and leave it working. */
  cluster: ControlPlane;
}

/** What a test starts is stopped after it. To share across a file, call `ControlPlane.start` or `Server.start` in `beforeAll`. */
interface TestFixtures {
  /** A control plane for this test alone, which it may break. */
  startCluster(options?: ControlPlaneOptions): Promise<ControlPlane>;
  /** Stands before a cluster's API server, to inject faults. */
  startRelay(cluster: ControlPlane, protocol?: Protocol): Promise<Relay>;
  /** The built dashboard: `serve(['--kubeconfig', cluster.kubeconfig])`. */
  serve(flags: string[], options?: ServeOptions): Promise<Server>;
  /** The product's engine in this process, ready, with `stuckAfter` at 5 s unless it is given. */
  engine(options: EngineOptions): Promise<Engine>;
  /** The path of an empty folder. */
  folder: string;
}

export const test = base.extend<TestFixtures, WorkerFixtures>({
  cluster: [
    async ({}, use) => {
      const cluster = await ControlPlane.start();
      await use(cluster);
      await cluster.stop();
    },
    { scope: 'worker', timeout: START_TIMEOUT },
  ],

  startCluster: async ({}, use) => {
    const started: ControlPlane[] = [];
    await use(async (options) => kept(started, await ControlPlane.start(options)));
    await Promise.all(started.map((cluster) => cluster.stop()));
  },

  startRelay: async ({}, use) => {
    const started: Relay[] = [];
    await use(async (cluster, protocol) => kept(started, await Relay.start(cluster, protocol)));
    for (const relay of started) await relay.stop();
  },

  serve: async ({}, use, info) => {
    const started: Server[] = [];
    await use(async (flags, options) => kept(started, await Server.start(flags, options)));
    for (const server of started) {
      if (info.status !== info.expectedStatus) await info.attach('server log', { body: server.logs() });
      await server.dispose();
    }
  },

  engine: async ({}, use) => {
    const started: Engine[] = [];
    await use(async (options) => kept(started, await Engine.start(options)));
    for (const engine of started) engine.stop();
  },

  folder: async ({}, use) => {
    const folder = temporaryFolder('test');
    await use(folder.path);
    folder.remove();
  },
});

function kept<Item>(items: Item[], item: Item): Item {
  items.push(item);
  return item;
}
