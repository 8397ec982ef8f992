import { type Context, perFinalizer, RECENTLY_MS } from '@/lib/graph/context';
import { holderGroupOf } from '@/lib/graph/holder-groups';
import type { Change } from '@/lib/model/history/change';
import { deletionBegan, isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, groupKindOf, type Ref } from '@/lib/model/objects/ref';
import { code, say } from '@/lib/model/text/sentence';
import type { Evidence } from '@/lib/model/controllers/verdict';
import { knownAs } from './catalogue/catalogue';
import { at } from './controller';
import { isTelling, isTool } from './managers';
import { signatureOf } from './signature';

/** A controller answers a deletion within this time. A person needs longer, though a script does not. */
const PROMPT_MS = 2000;
const PROMPT_REMOVALS = 3;

export interface Act {
  at: number;
  manager: string;
  evidence: Evidence;
}

export interface Activity {
  /** The controller's latest write to an object that is being deleted, if it was recent. */
  act?: Act;
  /** The field managers that were seen removing the finalizer. */
  removers: string[];
  /** Since this moment somebody has removed it several times, each at once. */
  promptSince?: number;
}

/** Adding the finalizer is not acting: only a write after the deletion began is. */
function writesTo(context: Context, record: ObjectRecord, finalizer: string): Act[] {
  if (!isTerminating(record)) return [];
  const writes = record.managers.flatMap(({ name, at: moment = 0 }) =>
    moment > deletionBegan(record) && !isTool(name) ? { manager: name, at: moment } : [],
  );
  if (writes.length === 0) return [];
  const { adders, reporters } = signatureOf(context, holderGroupOf(record, finalizer));
  const {
    workloads = [],
    managers = [],
    notRemovedBy = [],
  } = knownAs(context, finalizer, record.groupKind)?.entry ?? {};
  const own = [...workloads, ...managers, ...(adders.length > 0 ? adders : reporters)];
  return writes
    .filter(({ manager }) => own.includes(manager) && !notRemovedBy.includes(manager))
    .map((write) => ({
      ...write,
      evidence: at(
        write.at,
        say`${code(write.manager, record)} wrote to ${record} after its deletion began.`,
      ),
    }));
}

/** A removal counts only with a name to it, since a person's leaves none. */
function removalBy(context: Context, change: Change, finalizer: string): Act[] {
  const { object, manager = change.lastWriter, undone } = change;
  if (manager === undefined || isTool(manager)) return [];
  const group = { finalizer, groupKind: groupKindOf(object), managers: [], reporters: [manager] };
  const heldAnother = context.graph
    .history(object.uid)
    .some((other) => other !== change && other.finalizersRemoved && other.undone?.includes(manager));
  if (!undone?.includes(manager) && (heldAnother || !signatureOf(context, group).reporters.includes(manager)))
    return [];
  const evidence = at(
    change.at,
    say`${code(manager, object)} wrote to ${object} as this finalizer was removed from it.`,
  );
  return [{ at: change.at, manager, evidence }];
}

function wasPrompt({ graph }: Context, object: Ref, removedAt: number): boolean {
  return graph
    .history(object.uid)
    .some((change) => change.deletionBegan && !change.inferred && removedAt - change.at < PROMPT_MS);
}

export const activityOf = perFinalizer((context, finalizer, groupKind): Activity => {
  const { graph } = context;
  const isRecent = (moment: number): boolean => !context.passed(moment + RECENTLY_MS);
  const changes = graph
    .removals(finalizer)
    .filter(({ object, inferred }) => !inferred && groupKindOf(object) === groupKind)
    .filter(({ object }) => !graph.ownWrites(object.uid).some((own) => own.finalizer === finalizer));
  const removals = changes.flatMap((change) => removalBy(context, change, finalizer));
  const writes = graph
    .indexed('terminatingHolders', finalizer)
    .filter((record) => record.groupKind === groupKind)
    .sort(compareRefs)
    .flatMap((record) => writesTo(context, record, finalizer));
  const [act] = [...removals, ...writes].sort((a, b) => b.at - a.at);
  const prompt = changes.filter(
    (change) => wasPrompt(context, change.object, change.at) && isRecent(change.at),
  );
  return {
    act: act && isRecent(act.at) ? act : undefined,
    removers: [...new Set(removals.map(({ manager }) => manager))].filter(isTelling).sort(),
    promptSince: prompt.at(-PROMPT_REMOVALS)?.at,
  };
});
