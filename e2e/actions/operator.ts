import { Actions } from '@/lib/actions/actions';
import type { Journal } from '@/lib/history/journal';
import { namingUsers } from '@/lib/history/own-requests';
import type { Action } from '@/lib/model/actions/action';
import type { AuditIntent, AuditResult } from '@/lib/model/actions/audit';
import type { Identity } from '@/lib/model/access/viewer';
import { fullViewer } from '@/lib/server/viewers';
import type { KubeObject } from '../cluster/objects';
import type { Engine } from '../support/engine';
import { until } from '../support/until';

export const HOLD = 'example.com/hold';

export function uidsOf(...objects: KubeObject[]): string[] {
  return objects.map(({ metadata }) => metadata.uid);
}

export function removal(target: KubeObject, finalizer = HOLD): Action {
  return { type: 'remove-finalizer', uids: uidsOf(target), finalizer };
}

export function deletion(
  target: KubeObject,
  propagation: 'Background' | 'Foreground' | 'Orphan' = 'Background',
): Action {
  return { type: 'delete', uids: uidsOf(target), propagation };
}

export function adoption(target: KubeObject, owner: KubeObject, changes: object = {}): Action {
  const flags = { controller: false, blockOwnerDeletion: false };
  return { type: 'adopt', uids: uidsOf(target), ownerUid: owner.metadata.uid, ...flags, ...changes };
}

export function release(
  target: KubeObject,
  ownerUid: string,
  type: 'release' | 'unblock' = 'release',
): Action {
  return { type, uids: uidsOf(target), ownerUid };
}

/** The actions of an engine in this process, with an audit log that a spec can read and hook into. */
export class Operator {
  readonly entries: (AuditIntent & Partial<AuditResult>)[] = [];
  /** Runs after the last check and before the write: the worst moment for somebody else's. */
  beforeWrite: () => Promise<unknown> = async () => {};
  readonly actions: Actions;
  readonly viewer;

  constructor(
    readonly engine: Engine,
    identity?: Identity,
    /** It is told of each deletion, as in the product. */
    journal?: Journal,
  ) {
    const audit = {
      begin: async (draft: AuditIntent) => {
        await this.beforeWrite();
        return String(this.entries.push(draft) - 1);
      },
      wasDoneByAnother: async () => false,
      complete: async (id: string, result: AuditResult) =>
        Boolean(Object.assign(this.entries[Number(id)]!, result)),
    };
    this.actions = new Actions({
      engine,
      live: { client: engine.client, audit: namingUsers(audit, journal) },
      readOnly: false,
    });
    this.viewer = fullViewer({ admin: true, identity });
  }

  /** Once the graph has every object that the action names. */
  async plan(action: Action) {
    const named = [...action.uids, ...(action.type === 'adopt' ? [action.ownerUid] : [])];
    await until('the engine to see the objects', () => named.every((uid) => this.engine.graph.object(uid)));
    return this.actions.plan(action, this.viewer);
  }

  async perform(action: Action, plan?: { digest: string; phrase?: string }) {
    const { digest, phrase } = plan ?? (await this.plan(action));
    return this.actions.perform({ action, digest, phrase }, this.viewer);
  }
}
