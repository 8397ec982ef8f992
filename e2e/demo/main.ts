import { parseArgs } from 'node:util';
import { messageOf } from '@/lib/model/errors/problem';
import { ControlPlane } from '../cluster/control-plane';
import { isFree } from '../support/ports';
import { Server } from '../support/product';
import { seenBy, stageDemo } from './stage-demo';

const USUAL_PORT = 3000;

// Flags go on to the dashboard: `npm run demo -- --port 4000 --read-only`.
const flags = process.argv.slice(2);
const { values } = parseArgs({ args: flags, options: { port: { type: 'string' } }, strict: false });
let cluster: ControlPlane | undefined;
let server: Server | undefined;
let isEnding = false;

async function end(code: number): Promise<void> {
  if (isEnding) return;
  isEnding = true;
  await server?.dispose();
  await cluster?.stop();
  process.exit(code);
}

async function run(): Promise<void> {
  console.log('Starting etcd, kube-apiserver and kube-controller-manager on loopback…');
  cluster = await ControlPlane.start({ context: 'demo' });
  const port = values.port ? Number(values.port) : (await isFree(USUAL_PORT)) ? USUAL_PORT : undefined;
  server = await Server.start(['--kubeconfig', cluster.kubeconfig, '--stuck-after', '5s', ...flags], {
    port,
  });
  console.log('Staging the incidents…');
  await stageDemo(cluster, seenBy(server, cluster));
  console.log(`
  Open ${server.url}

  To use kubectl on this cluster: export KUBECONFIG=${cluster.kubeconfig}
  Ctrl-C stops everything and removes its data.
`);
  await server.child.exited;
  throw new Error(`The dashboard ended. Its log:\n${server.logs()}`);
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void end(0));
await run().catch((error: unknown) => {
  if (!isEnding) console.error(messageOf(error));
  return end(1);
});
