import type { KubeObject } from '../cluster/objects';
import type { Stage } from '../cluster/stage';

export const HOLD = 'backup.example.com/hold';

/** A ConfigMap that has been deleted, and that nobody is coming to let go. */
export async function heldConfigMap(stage: Stage, name: string, finalizer = HOLD): Promise<KubeObject> {
  const held = await stage.configMap(name, { finalizers: [finalizer] });
  await stage.delete(held);
  return held;
}

export function release({ metadata }: KubeObject, finalizer = HOLD) {
  return { type: 'remove-finalizer', uids: [metadata.uid], finalizer };
}

export function everything(...verbs: string[]) {
  return [{ apiGroups: ['*'], resources: ['*'], verbs }];
}

/** As `kubectl create token`. */
export async function tokenOf(stage: Stage, account: string, spec: object = {}): Promise<string> {
  const path = `${await stage.path(`serviceaccount/${account}`)}/token`;
  return (await stage.cluster.api.request('POST', path, { body: { spec } })).status!.token as string;
}
