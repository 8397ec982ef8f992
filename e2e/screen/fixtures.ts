import { ControlPlane } from '../cluster/control-plane';
import { seenBy, stageDemo } from '../demo/stage-demo';
import { test as base } from '../fixtures';
import { Server } from '../support/product';
import { Screen } from './screen';

export { expect } from '../fixtures';

type Demo = Awaited<ReturnType<typeof stageDemo>> & { cluster: ControlPlane; server: Server };

/** One demo cluster for all of a worker's specs, so each incident may be changed by one test only. */
export const test = base.extend<{ ui: Screen }, { demo: Demo }>({
  demo: [
    async ({}, use) => {
      const cluster = await ControlPlane.start({ context: 'demo' });
      const server = await Server.start(['--kubeconfig', cluster.kubeconfig, '--stuck-after', '5s']);
      await use({ cluster, server, ...(await stageDemo(cluster, seenBy(server, cluster))) });
      await server.dispose();
      await cluster.stop();
    },
    { scope: 'worker', timeout: 480_000 },
  ],

  ui: async ({ page, demo }, use) => {
    const crashes: Error[] = [];
    page.on('pageerror', (error) => crashes.push(error));
    await use(new Screen(page, demo.server.url));
    base.expect(crashes).toEqual([]);
  },
});
