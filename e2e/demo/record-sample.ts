// Records the sample that the dashboard opens when there is no kubeconfig.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { capture } from '@/lib/cluster/capture';
import { saveDump } from '@/lib/dump/save-dump';
import { ControlPlane } from '../cluster/control-plane';
import { Engine } from '../support/engine';
import { stageDemo } from './stage-demo';

/** Past the default of --stuck-after, and within the ten minutes for which a fight or an act counts. */
const RIPENING = 6 * 60_000;
const SAMPLE = join(import.meta.dirname, '..', '..', 'lib', 'dump', 'sample.json');

const cluster = await ControlPlane.start();
const engine = await Engine.start({ kubeconfig: cluster.kubeconfig });
await stageDemo(cluster, engine.seen);
console.log('Staged. Waiting six minutes, until the deletions count as stuck…');
await sleep(RIPENING);

const dump = await capture(engine, engine.client);
// The API server's Lease is labelled with the name of the machine that it runs on.
const records = dump.records.map((record) =>
  record.labels['apiserver.kubernetes.io/identity'] ? { ...record, labels: {} } : record,
);
await saveDump({ ...dump, records, cluster: 'sample' }, SAMPLE);
console.log(`Wrote ${records.length} objects to ${SAMPLE}`);
engine.stop();
await cluster.stop();
