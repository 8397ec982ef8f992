// Holds the recorded history of the random worlds to the API server's own lists and audit log.
import { Cascades } from '@/lib/history/cascades';
import { Journal } from '@/lib/history/journal';
import { travel } from '@/lib/history/time-travel';
import { UNRESTRICTED } from '@/lib/model/access/viewer';
import type { DeletedObject } from '@/lib/model/history/cascade';
import { finalizersOf } from '@/lib/model/objects/record';
import { Storage } from '@/lib/storage/storage';
import type { ControlPlane } from '../../cluster/control-plane';
import type { KubeObject } from '../../cluster/objects';
import { type AuditEvent, auditedDeletions } from '../../history/audit';
import type { Engine } from '../../support/engine';
import { until } from '../../support/until';
import type { WorldRun } from './errors';
import { type Snapshot, snapshot } from './observe';
import { worldOf } from './random-world';

export interface HistoryTotals {
  deletions: number;
  unsettled: number;
  pastObjects: number;
}

const nameOf = ({ kind, metadata: { namespace, name } }: KubeObject) => `${kind} ${namespace ?? ''}/${name}`;

function ownershipOf(
  owners: { uid: string; blockOwnerDeletion?: boolean }[],
  finalizers: readonly string[],
  deletedAt: unknown,
) {
  const references = owners.map(({ uid, blockOwnerDeletion }) => `${uid} ${blockOwnerDeletion === true}`);
  return JSON.stringify([references, finalizers, deletedAt !== undefined]);
}

function listed(object: KubeObject | undefined): string | undefined {
  if (!object) return undefined;
  const { ownerReferences = [], finalizers = [], deletionTimestamp } = object.metadata;
  const own = object.kind === 'Namespace' ? ((object.spec?.finalizers ?? []) as string[]) : [];
  return ownershipOf(ownerReferences, [...finalizers, ...own], deletionTimestamp);
}

type Deleter = 'a person' | 'the collector' | 'a container' | 'a controller';

/** A CRD's instances are deleted with no request, and a namespace's contents by the collection. */
function deleterOf(event: AuditEvent | undefined): Deleter {
  if (!event || event.userAgent.endsWith('/namespace-controller')) return 'a container';
  if (event.userAgent.endsWith('/generic-garbage-collector')) return 'the collector';
  return event.userAgent.startsWith('kube-') ? 'a controller' : 'a person';
}

export class HistoryCheck implements AsyncDisposable {
  private readonly storage: Storage;
  readonly journal: Journal;
  private past?: { at: string; lists: [Snapshot, Snapshot] };

  constructor(
    private readonly cluster: ControlPlane,
    private readonly engine: Engine,
  ) {
    this.storage = new Storage({ dataDir: cluster.dir }, () => undefined);
    const identify = async () => ({ name: cluster.context });
    this.journal = new Journal(this.storage.journals, {
      store: engine.store,
      identify,
      isCurrent: () => true,
    });
    this.journal.start();
  }

  /** Notes a moment between two lists. What is the same in both was so at that moment. */
  async mark(before: Snapshot): Promise<void> {
    const at = new Date(this.engine.graph.now()).toISOString();
    this.past = { at, lists: [before, await snapshot(this.cluster)] };
  }

  async compare(runs: WorldRun[], after: Snapshot): Promise<{ wrong: string[]; totals: HistoryTotals }> {
    const went = runs.flatMap((run) =>
      run.objects.filter(({ metadata }) => !after.has(metadata.uid)).map((object) => ({ run, object })),
    );
    await until(
      'the deletions to be heard',
      () => !went.some(({ object }) => this.engine.graph.object(object.metadata.uid)),
    );
    await this.journal.stop();
    const cascades = new Cascades((await this.journal.stored())!.reader, UNRESTRICTED);
    const requests = Map.groupBy(
      // A kubelet only confirms a deletion that has begun.
      auditedDeletions(this.cluster).filter(({ userAgent }) => userAgent !== 'kubelet'),
      ({ objectRef: { resource, namespace, name } }) =>
        [resource, resource === 'namespaces' ? '' : namespace, name].join(),
    );
    const wrong: string[] = [];
    let unsettled = 0;
    for (const { run, object } of went) {
      const { uid, namespace, name, creationTimestamp = '' } = object.metadata;
      const { deletion, members = [] } = (await cascades.historyOf(uid)) ?? {};
      const { plural } = await this.cluster.api.resource(object).catch(() => ({ plural: 'widgets' }));
      const request = requests
        .get([plural, namespace, name].join())
        ?.find((one) => Date.parse(one.requestReceivedTimestamp) >= Date.parse(creationTimestamp));
      if (deletion?.unsettled) unsettled += 1;
      const fault = deletion
        ? faultIn(deletion, members, object, run, deleterOf(request))
        : 'it is not recorded';
      if (fault) wrong.push(`History of world ${run.index}: ${nameOf(object)}: ${fault}`);
    }
    const past = await this.comparePast();
    return {
      wrong: [...wrong, ...past.wrong],
      totals: { deletions: went.length, unsettled, pastObjects: past.count },
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.journal.stop();
    await this.storage.close();
  }

  private async comparePast(): Promise<{ wrong: string[]; count: number }> {
    const { at, lists } = this.past!;
    const sources = { store: this.engine.store, journal: this.journal };
    const { graph } = await travel(sources, at, { namespace: undefined }, UNRESTRICTED);
    const steady = [...lists[0].values()].filter(
      (one) => listed(one) === listed(lists[1].get(one.metadata.uid)),
    );
    const wrong = steady.flatMap((object) => {
      const record = graph.object(object.metadata.uid);
      const then = record && ownershipOf([...record.owners], finalizersOf(record), record.deletedAt);
      return then === listed(object)
        ? []
        : `The past of ${nameOf(object)}: ${then}, but listed as ${listed(object)}`;
    });
    // A StatefulSet may make and lose a revision between the two lists.
    const phantoms = [...graph.everything()]
      .filter(({ uid, kind }) => kind !== 'ControllerRevision' && !lists.some((list) => list.has(uid)))
      .filter(
        ({ namespace, name }) => !Number.isNaN(worldOf({ metadata: { namespace, name } } as KubeObject)),
      )
      .map(({ kind, namespace, name }) => `The past of ${kind} ${namespace}/${name}: it was in no list`);
    return { wrong: [...wrong, ...phantoms], count: steady.length };
  }
}

/** Each link of a cascade is held to who really deleted the object, so its root and members follow. */
function faultIn(
  { reason, unsettled, parent: parentUid }: DeletedObject,
  members: DeletedObject[],
  { metadata, kind }: KubeObject,
  { action }: WorldRun,
  deleter: Deleter,
): string | undefined {
  const parent = members.find(({ object }) => object.uid === parentUid)?.object;
  const owners = [
    ...(metadata.ownerReferences ?? []).map(({ uid }) => uid),
    'ownerUid' in action && action.ownerUid,
  ];
  const hasContainer = members.some(({ object }) =>
    ['Namespace', 'CustomResourceDefinition'].includes(object.kind),
  );
  const isRight = {
    direct: deleter === 'a person' || (unsettled && deleter === 'a controller'),
    owner:
      owners.includes(parentUid ?? '') &&
      (deleter === 'the collector' || unsettled || (hasContainer && deleter !== 'a person')),
    namespace: parent?.name === metadata.namespace && (deleter !== 'a person' || unsettled),
    definition: parent?.name.startsWith(`${kind.toLowerCase()}s.`) && (deleter !== 'a person' || unsettled),
    'invalid-reference': deleter === 'the collector',
    replaced: deleter === 'a controller' || unsettled,
    finished: deleter === 'a controller' || unsettled,
    // The API server deletes a Service's Endpoints with no request: `afterDelete` in its storage of Services.
    followed:
      deleter === 'a controller' || (deleter === 'a container' && (hasContainer || kind === 'Endpoints')),
    'cleaned-up': unsettled,
  }[reason];
  return isRight
    ? undefined
    : `${deleter} deleted it, but it has “${reason}”${parent ? ` from ${parent.kind} ${parent.name}` : ''}`;
}
