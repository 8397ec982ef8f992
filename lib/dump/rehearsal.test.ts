import { expect, test } from 'vitest';
import { Actions } from '@/lib/actions/actions';
import { Cluster } from '@/lib/cluster/cluster';
import { fullViewer } from '@/lib/server/viewers';
import { DumpSource } from './dump-source';
import { json, list, object, readFile } from './testing/saved';

function ownedBy({ apiVersion, kind, metadata: { name, uid } }) {
  return { ownerReferences: [{ apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true }] };
}

test.for(['Background', 'Foreground'] as const)(
  'a %s deletion takes the saved dependents, though no kind is complete',
  async (propagation, { onTestFinished }) => {
    const deployment = object('apps/v1 Deployment', 'shop/web');
    const replicaSet = object('apps/v1 ReplicaSet', 'shop/web-1', ownedBy(deployment));
    const pod = object('v1 Pod', 'shop/web-1-a', ownedBy(replicaSet));
    const other = object('v1 Pod', 'shop/other', ownedBy(object('apps/v1 ReplicaSet', 'shop/unsaved')));
    const dump = await readFile(json(list([pod, other, deployment, replicaSet])));
    const engine = new Cluster(new DumpSource(dump), { stuckAfter: 300_000 });
    onTestFinished(() => engine.stop());
    engine.start();
    await engine.ready();
    const { forecast } = await new Actions({ engine, readOnly: false }).plan(
      { type: 'delete', uids: [deployment.metadata.uid], propagation },
      fullViewer({ admin: true }),
    );
    expect(forecast?.gone.map(({ name }) => name).sort()).toEqual(['web', 'web-1', 'web-1-a']);
  },
);
