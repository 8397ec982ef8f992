import { repeat } from '@/lib/async/repeat';
import type { Diagnosed } from '@/lib/diagnosis/diagnosis';
import { freeze } from '@/lib/incidents/freeze';
import { clusterKeyOf } from '@/lib/model/actions/audit';
import { isProblem } from '@/lib/model/errors/problem';
import { livePath } from '@/lib/model/live-path';
import { counted } from '@/lib/model/text/sentence';
import type { NewIncident } from '@/lib/storage/incident-store';
import type { Storage } from '@/lib/storage/storage';
import { Announcer } from '@/lib/team/announcer';
import { deliver, type Delivery } from '@/lib/team/courier';
import { ROUND_MS } from '@/lib/team/ledger';
import { messageOf } from '@/lib/team/message';
import type { Webhook } from '@/lib/team/webhook';
import type { Clusters } from './clusters';
import { observe } from './observe';
import type { OpenCluster } from './open-cluster';
import { fullViewer } from './viewers';

interface Sources {
  clusters: Clusters;
  storage: Storage;
  post: Webhook;
  /** The base of links. */
  address: string;
  onDelivery(cluster: string, outcome: Delivery['outcome']): void;
}

/** It belongs to nobody, so each reader gets what their own rights let them see of it. */
async function incidentOf(cluster: OpenCluster, { finding }: Diagnosed): Promise<NewIncident | undefined> {
  await cluster.turns.take();
  const object = finding.objects.find(({ uid }) => cluster.engine.graph.object(uid));
  const identity = cluster.recorder?.identity;
  if (!object || !identity) return undefined;
  const observed = observe(cluster, identity, fullViewer({ admin: true }));
  try {
    return { ...(await freeze(observed, { uid: object.uid }, () => 'Ownerscope')), owner: '' };
  } catch (error) {
    // Its notice goes out all the same.
    cluster.log.warn({ err: error }, 'A finding could not be frozen as an incident');
    return undefined;
  }
}

function report({ log }: OpenCluster, { outcome, count, why = '' }: Delivery): void {
  const notices = counted(count, 'notice');
  if (outcome === 'posted') log.info(`Posted ${notices}`);
  else if (outcome === 'failed') log.warn(`--notify-url did not take ${notices}, and is tried again. ${why}`);
  else log.error(`--notify-url has not taken ${notices} in an hour, so Ownerscope gave up. ${why}`);
}

/** Tells a webhook of each live cluster's findings. Each has its own rounds, so that none waits for another. */
export class Notices {
  private readonly stopping = new AbortController();
  private readonly posting: Promise<void>[] = [];

  constructor(private readonly sources: Sources) {
    for (const cluster of sources.clusters.all()) this.follow(cluster);
  }

  /** Waits for a message that is on its way, which another start would post again. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.posting);
  }

  private follow(cluster: OpenCluster): void {
    const { name, ledger, recorder, log } = cluster;
    if (!ledger || !recorder) return;
    const { storage, post, address } = this.sources;
    const announcer = new Announcer(ledger, {
      freeze: (found) => incidentOf(cluster, found),
      incidentUrl: (id) => `${address}/incidents/${id}`,
      liveUrl: ({ finding }) =>
        address + livePath({ cluster: name, finding: finding.id, uid: finding.objects[0]?.uid }),
    });
    const announce = async (): Promise<void> => {
      if (cluster.isCurrent) await announcer.announce();
    };
    const postWaiting = async (): Promise<void> => {
      const { identity } = recorder;
      if (!identity) return;
      const delivery = await deliver(storage.outbox(clusterKeyOf(identity)), post, (notices) =>
        messageOf(name, notices, address + livePath({ cluster: name })),
      );
      if (!delivery) return;
      report(cluster, delivery);
      this.sources.onDelivery(name, delivery.outcome);
    };
    const onError = (error: unknown): void => {
      // Storage tells of its own trouble.
      if (!isProblem(error)) log.error({ err: error }, 'Notices could not be sent');
    };
    void repeat(ROUND_MS, this.stopping.signal, announce, onError);
    this.posting.push(repeat(ROUND_MS, this.stopping.signal, postWaiting, onError));
  }
}
