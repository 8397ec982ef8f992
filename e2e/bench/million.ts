// Writes a month of deletions into a journal: four in five are Pods of rollouts, the rest cascades of ten.
import { hash } from 'node:crypto';
import { project } from '@/lib/kube/project/project';
import type { Deletion } from '@/lib/model/history/deletion';
import type { ObjectRecord } from '@/lib/model/objects/record';
import type { JournalStore } from '@/lib/storage/journal/journals';
import { idOf } from '@/lib/storage/journal/rows';

const HOUR = 3_600_000;
const LENGTH = 29 * 24 * HOUR;
const NAMESPACES = 200;
const ROUND = 50;
const CASCADE = 10;
const MEMBERS = [
  { apiVersion: 'v1', kind: 'Secret', role: 'credentials' },
  { apiVersion: 'v1', kind: 'ConfigMap', role: 'settings' },
  { apiVersion: 'apps/v1', kind: 'Deployment', role: 'server' },
];

const uidFor = (key: string) => hash('md5', key).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');

function recordOf(
  type: { apiVersion: string; kind: string },
  name: string,
  key: number,
  createdAt: number,
  owner?: ObjectRecord,
) {
  const namespace = owner?.namespace ?? `team-${key % NAMESPACES}-prod`;
  const ownerReferences = owner && [{ ...owner, controller: true, blockOwnerDeletion: true }];
  const metadata = { name, namespace, uid: uidFor(`${name} ${key}`), ownerReferences };
  return { ...project({ metadata }, type), createdAt };
}

/** The root of one cascade, and a moment at which it existed. */
export function rootOf(round: number, count: number, now: number) {
  const at = Math.round(now - LENGTH + (LENGTH * round * ROUND) / count);
  const type = { apiVersion: 'apps.example.com/v1', kind: 'App' };
  return {
    at,
    record: recordOf(type, `preview-${uidFor(String(round)).slice(0, 8)}`, round, at - 72 * HOUR),
  };
}

function roundOf(round: number, count: number, now: number): Deletion[] {
  const { at, record: root } = rootOf(round, count, now);
  const origin = { cascade: idOf(root.uid), isRoutine: false };
  const members = Array.from({ length: CASCADE - 1 }, (_, index): Deletion => {
    const type = MEMBERS[index % MEMBERS.length]!;
    const record = recordOf(type, `${root.name}-${type.role}-${index}`, round, root.createdAt, root);
    const gone = { at: at + 20 + index };
    return { record, began: gone, gone, origin: { ...origin, reason: 'owner', parentUid: root.uid } };
  });
  const name = `checkout-${round % 997}-${uidFor(`set ${round}`).slice(0, 8)}`;
  const set = recordOf({ apiVersion: 'apps/v1', kind: 'ReplicaSet' }, name, round * 7, 0);
  const pods = Array.from({ length: ROUND - CASCADE }, (_, index): Deletion => {
    const suffix = uidFor(`${round} ${index}`).slice(0, 5);
    const record = recordOf(
      { apiVersion: 'v1', kind: 'Pod' },
      `${name}-${suffix}`,
      index,
      at - 24 * HOUR,
      set,
    );
    const began = { at: at + 1000 * index };
    const own = { reason: 'replaced', cascade: idOf(record.uid), isRoutine: true } as const;
    return { record, began, gone: { at: began.at + 30_000 }, origin: own };
  });
  return [
    { record: root, began: { at }, gone: { at }, origin: { ...origin, reason: 'direct' } },
    ...members,
    ...pods,
  ];
}

/** Resolves to the number of cascades that are not routine. */
export async function fillJournal(
  { writer, spans }: JournalStore,
  count: number,
  now: number,
): Promise<number> {
  const rounds = count / ROUND;
  for (let first = 0; first < rounds; first += 100) {
    const length = Math.min(100, rounds - first);
    await writer.add(Array.from({ length }, (_, index) => roundOf(first + index, count, now)).flat());
  }
  await spans.put({ from: now - LENGTH - HOUR, to: now });
  return rounds;
}
