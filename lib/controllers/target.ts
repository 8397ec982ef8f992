import { createHash } from 'node:crypto';
import type { Known } from './catalogue/catalogue';
import type { Target } from '@/lib/model/controllers/catalogue-entry';
import { knownAs } from './catalogue/catalogue';
import { type Context, perFinalizer } from '@/lib/graph/context';
import { unservedKinds } from '@/lib/graph/coverage';
import { factsOf } from '@/lib/model/objects/facts';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, type Ref, refOf } from '@/lib/model/objects/ref';
import { code, say, type Sentence } from '@/lib/model/text/sentence';

const BASE62 = '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
const KCP_HASH = /^[0-9a-zA-Z]{35,38}$/;

export type TargetSearch = { evidence: Sentence } & (
  | { state: 'present' | 'gone'; object: Ref }
  | { state: 'unseen'; /** Some that exist cannot be listed. */ isInGap: boolean }
);

function kcpKey(workspaceAndName: string): string {
  let rest = BigInt(`0x${createHash('sha224').update(workspaceAndName).digest('hex')}`);
  let digits = '';
  for (; rest > 0n; rest /= 62n) digits = BASE62.charAt(Number(rest % 62n)) + digits;
  return digits;
}

/** As the CSI sidecars do. It cannot be reversed, so each driver's name is sanitised and compared. */
export function sanitisedDriver(driver: string): string {
  return driver.replace(/[^a-zA-Z0-9-]/g, '-').replace(/-$/, '-X');
}

function workspaceOf({ annotations }: ObjectRecord): string | undefined {
  return annotations['kcp.io/cluster'] ?? annotations['kcp.dev/cluster'];
}

function labelOf(record: ObjectRecord, { label }: Target): string | undefined {
  return label === undefined ? undefined : record.labels[label];
}

function keysOf(record: ObjectRecord, target: Target): (string | undefined)[] {
  if (target.key === 'csi-driver')
    return (factsOf(record, 'csi-node')?.drivers ?? [record.name]).map(sanitisedDriver);
  const workspace = target.key === 'kcp' ? workspaceOf(record) : undefined;
  const hashed =
    workspace === undefined ? [] : [kcpKey(workspace + record.name), kcpKey(`${workspace}:${record.name}`)];
  return [record.name.slice(0, target.maxLength), labelOf(record, target), ...hashed];
}

function search({ graph }: Context, { entry, suffix }: Known, target: Target): TargetSearch {
  const records = target.kinds.flatMap((groupKind) => graph.ofKind(groupKind).sort(compareRefs));
  const found = records.find((record) => keysOf(record, target).includes(suffix));
  if (found)
    return {
      state: 'present',
      object: refOf(found),
      evidence: say`Its name stands for ${found}, which exists.`,
    };

  const [kind = '', ...group] = target.kinds[0]?.split('.') ?? [];
  const served = target.kinds.flatMap((groupKind) => graph.kind(groupKind) ?? []);
  // A kind that is not served has no objects, unless they may live where this API server does not show them.
  const isInGap =
    served.length > 0
      ? served.some((info) => !graph.isLive(info.groupKind))
      : unservedKinds(graph).some((groupKind) => target.kinds.includes(groupKind));
  const isAllListed =
    !isInGap && (served.length > 0 || (!entry.elsewhere && graph.knowsGroupOf(`${group.join('.')}/v1`)));
  const isComparable = (record: ObjectRecord): boolean =>
    target.key !== 'kcp' ||
    !KCP_HASH.test(suffix) ||
    (labelOf(record, target) ?? workspaceOf(record)) !== undefined;
  if (!isAllListed || !records.every(isComparable)) {
    return {
      state: 'unseen',
      isInGap,
      evidence: say`Its name stands for a ${kind}, but not every ${kind} could be checked.`,
    };
  }
  return {
    state: 'gone',
    object: { apiVersion: served[0]?.apiVersion ?? `${group.join('.')}/v1`, kind, name: suffix, uid: '' },
    evidence: say`Its name stands for a ${kind}, and none has the key ${code(suffix)}.`,
  };
}

/** Looks for the object that a finalizer's name stands for. */
export const targetOf = perFinalizer((context, finalizer, groupKind): TargetSearch | undefined => {
  const known = knownAs(context, finalizer, groupKind);
  return known?.entry.target && known.suffix ? search(context, known, known.entry.target) : undefined;
});
