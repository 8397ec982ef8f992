// What a Helm release, an Application or another soft owner installed, and did not take along.
import { type Context, memoized } from '@/lib/graph/context';
import { NAMESPACE } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, refOf } from '@/lib/model/objects/ref';
import { HELM } from '@/lib/model/relations/manages';
import { type Mark, markFrom, markKeysOf } from '@/lib/model/relations/marks';
import { APPLICATION } from '@/lib/model/relations/uses';
import { code, say } from '@/lib/model/text/sentence';
import { absenceOf, mayBeManaged } from './absent-managers';
import { type Leftover, mayBeLeftover } from './leftover';

/** The field managers of Helm's command, and of the programs that embed it. */
const HELM_WRITER = /helm|^Go-http-client$|^fleet/i;
const APPLIER =
  /^(kubectl|kubectl-client-side-apply|kapp|terraform|hashicorp|pulumi.*)$|^(argocd|kustomize)-.*controller$/i;

/** A copy in another namespace keeps the marks of its original. */
function isCopy(record: ObjectRecord, { tool, groupKind, namespace }: Mark): boolean {
  if (record.namespace === undefined) return false;
  if (groupKind === APPLICATION)
    return !record.annotations['argocd.argoproj.io/tracking-id']?.endsWith(
      `:${record.namespace}/${record.name}`,
    );
  const { managers } = record;
  return (
    tool === HELM &&
    record.namespace !== namespace &&
    managers.length > 0 &&
    !managers.some(({ name }) => HELM_WRITER.test(name))
  );
}

/** People move off Helm by applying the same objects with another tool, and deleting the release's records. */
function wasTakenOver({ managers }: ObjectRecord, { tool }: Mark): boolean {
  if (tool !== HELM) return false;
  const byHelm = managers.findLast(({ name }) => HELM_WRITER.test(name));
  return managers.some(
    ({ name, at = 0, subresource }) =>
      !subresource && APPLIER.test(name) && (byHelm ? at >= (byHelm.at ?? 0) : !name.startsWith('kubectl')),
  );
}

function isLeftOnPurpose(record: ObjectRecord, { tool, groupKind }: Mark): boolean {
  const isUnpruned = /\bPrune=false\b/.test(record.annotations['argocd.argoproj.io/sync-options'] ?? '');
  return groupKind === APPLICATION && isUnpruned
    ? true
    : !tool.isLocal && tool.pruning?.spares(record) === true;
}

/** A namespace holds what others put there. */
function isLeft(context: Context, record: ObjectRecord): boolean {
  return (
    record.groupKind !== NAMESPACE &&
    mayBeLeftover(context, record) &&
    !mayBeManaged(context, record) &&
    markKeysOf(record)
      .map(markFrom)
      .every((mark) => !isLeftOnPurpose(record, mark) && !isCopy(record, mark) && !wasTakenOver(record, mark))
  );
}

/** Keyed by a mark. Its bearers are not visited while its manager is there. */
const leftUnder = memoized((context, key): Leftover[] => {
  const absence = absenceOf(context, key);
  if (!absence) return [];
  const mark = markFrom(key);
  const { tool, noun, name = '', namespace = '' } = mark;
  const what = noun === 'ApplySet' ? noun : `${tool.name} ${noun}`;
  return context.graph
    .indexed('marks', key)
    .filter((record) => isLeft(context, record))
    .sort(compareRefs)
    .map((record) => {
      const manager = say`${what} ${code(name, record)}`;
      const place = namespace === '' ? '' : say` in ${code(namespace, record)}`;
      return {
        object: refOf(record),
        reason: 'manager-gone',
        origin: {
          key: `${what} ${namespace}/${name}`,
          name: manager,
          brief: say`Left by ${manager}, which is gone`,
        },
        summary: say`${record} was installed by ${manager}, which is gone.`,
        evidence: [say`It bears the mark of ${manager}${place}, and has no owner.`, absence],
        advice: say`Nothing updates or deletes it any more. Delete it or, to keep it, remove that mark.`,
      };
    });
});

export const abandonedMembers = memoized((context): Leftover[] =>
  context.graph
    .indexKeys('marks')
    .sort()
    .flatMap((key) => leftUnder(context, key)),
);
