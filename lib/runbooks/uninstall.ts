import { targetsOf } from '@/lib/actions/wording';
import type { Steps } from '@/lib/async/steps';
import type { Context } from '@/lib/graph/context';
import { countsAsAbsent, resolveReference } from '@/lib/graph/references';
import { definedKindOf } from '@/lib/model/objects/facts';
import { CLAIM, CRD } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs } from '@/lib/model/objects/ref';
import { TOOLS } from '@/lib/model/relations/manages';
import { code, listed, say, type Sentence } from '@/lib/model/text/sentence';
import { finalizerCause } from '@/lib/diagnosis/waits/finalizer-cause';
import { type Draft, type DraftStep, idOf, inActionSizes } from './draft';
import { type Asking, type Installation, installationOf } from './installation';
import type { Planner } from './planner';
import { type Duty, Reliance } from './reliance';
import { commandFor } from './step-words';

/** The tools that apply again, on their own, whatever is missing. */
const RECONCILING_TOOLS = ['Argo CD', 'Flux'];

function manualStep(
  step: Pick<DraftStep, 'id' | 'title' | 'note' | 'objects'> & Partial<DraftStep>,
): DraftStep {
  return { state: 'manual', assessed: [], early: [], rounds: [], ...step };
}

/** Takes a step that deletes those of these objects that are still there, and not being deleted. */
function* remove(draft: Draft, objects: ObjectRecord[], words: Parameters<Draft['writeStep']>[1]): Steps {
  const uids = draft.left(objects).flatMap((object) => (isTerminating(object) ? [] : object.uid));
  for (const some of inActionSizes(uids))
    yield* draft.take(draft.writeStep({ type: 'delete', uids: some, propagation: 'Background' }, words));
}

/** Nothing else can be cleaned up while its controller is down. */
function* revive(draft: Draft, duties: Duty[]): Steps {
  const { before } = draft.simulation;
  const { sees, kubeContext } = draft.drafting;
  const down = duties.filter(({ judgement }) => judgement.verdict === 'down');
  for (const alike of Map.groupBy(down, ({ judgement }) => judgement.controller?.object.uid).values()) {
    const [judgement, holder] = [alike[0]?.judgement, alike[0]?.holders[0]];
    if (!judgement?.controller || !holder) continue;
    const cause = finalizerCause(before, holder, judgement);
    const { object } = judgement.controller;
    const id = idOf(`revive ${object.uid}`);
    const isLeftOut = draft.drafting.goal.leaveOut?.includes(id);
    yield* draft.take(
      manualStep({
        id,
        state: isLeftOut ? 'left-out' : 'manual',
        title: say`Bring back ${object}`,
        note: judgement.remedy ?? say`It must run to clean up what carries its finalizers.`,
        command: commandFor(before, { cause }, sees, kubeContext),
        cause: { ...cause, fixes: [] },
        verdict: 'down',
        objects: [object],
      }),
    );
  }
}

function* removeItself(draft: Draft, { label, removed, tool }: Installation): Steps {
  const objects = draft.left(removed);
  const id = 'itself';
  if (!tool) {
    const note = say`With its Services, and the account and rights that nothing else uses.`;
    yield* remove(draft, objects, { id, title: say`Delete ${label}`, note });
    return;
  }
  const writes = objects.map((target) => ({
    target,
    edit: { type: 'delete', propagation: 'Background' } as const,
  }));
  if (objects.length > 0)
    yield* draft.take(
      manualStep({ id, title: say`Uninstall ${label}`, ...tool, objects, rounds: [{ writes }] }),
    );
}

function putBackWarnings(objects: ObjectRecord[]): Sentence[] {
  return TOOLS.filter(({ name }) => RECONCILING_TOOLS.includes(name)).flatMap(({ name, read }) => {
    const managed = objects.filter(read);
    const [first] = managed;
    const pointer = first && read(first);
    return pointer
      ? [
          say`${name} puts back ${listed(managed)} when it next syncs ${pointer.noun} ${code(pointer.name ?? '', first)}. Suspend that first, or take them out of its source.`,
        ]
      : [];
  });
}

/** The safe order: its instances while it still runs, then what calls it, then itself. */
export function uninstall(context: Context, subject: ObjectRecord, asking: Asking): Planner {
  const { graph } = context;
  const installation = installationOf(context, subject, asking);
  const { name, label, members, removed, tool } = installation;
  const reliance = new Reliance(context, members);
  const definitions = reliance.definitions();
  const ownKinds = definitions.map(definedKindOf);
  const [callers, claims] = [reliance.ownCallers(), reliance.claims()];
  const removedUids = new Set(removed.map(({ uid }) => uid));
  const isRemoved = ({ uid }: ObjectRecord): boolean => removedUids.has(uid);

  const instances = (): ObjectRecord[] =>
    ownKinds.flatMap((groupKind) => graph.ofKind(groupKind)).sort(compareRefs);
  const holders = (): ObjectRecord[] =>
    [...new Set(reliance.duties().flatMap((duty) => duty.holders))].sort(compareRefs);
  /** It goes with its owners, which would only make it again if it went first. */
  const followsItsOwners = (instance: ObjectRecord): boolean =>
    instance.owners.length > 0 &&
    instance.owners.every((reference) => {
      const { state, owner } = resolveReference(graph, instance, reference);
      return countsAsAbsent(state) || (owner !== undefined && ownKinds.includes(owner.groupKind));
    });
  const precious = removed.filter(({ groupKind }) => groupKind === CRD || groupKind === CLAIM);
  const unlisted = ownKinds.filter((groupKind) => !graph.isLive(groupKind));

  return {
    title: say`Uninstall ${label}`,
    targets: removed,
    phrase: name,
    underWay: () =>
      [...instances(), ...removed.flatMap(({ uid }) => graph.object(uid) ?? [])].filter(isTerminating),

    *plot(draft) {
      yield* revive(draft, reliance.duties());
      const all = instances();
      const roots = Map.groupBy(
        all.filter((one) => !followsItsOwners(one)),
        ({ groupKind }) => groupKind,
      );
      for (const [groupKind, alike] of roots) {
        const note = say`Only if what they stand for may go: their controller cleans that up, data included.`;
        yield* remove(draft, alike, { id: idOf(`instances ${groupKind}`), note, checkFirst: true });
      }
      yield* draft.clear(all);
      const others = draft.left(holders()).filter((one) => !ownKinds.includes(one.groupKind));
      if (others.length > 0) {
        const isLeftOut = draft.drafting.goal.leaveOut?.includes('holders');
        yield* draft.take(
          manualStep({
            id: 'holders',
            state: isLeftOut ? 'left-out' : 'manual',
            title: say`Move ${targetsOf(others)} off it`,
            note: say`They carry its finalizers and are not its own, so they are never deleted here. Hand them to another controller, or delete them while it runs. Otherwise their deletion hangs later.`,
            objects: others,
          }),
        );
      }
      yield* remove(draft, callers, {
        id: 'webhooks',
        note: say`The API server would go on calling it after it has gone.`,
      });
      const optional = { state: 'left-out', checkFirst: true } as const;
      const spared = (objects: ObjectRecord[]): ObjectRecord[] =>
        objects.filter((object) => !isRemoved(object));
      yield* remove(draft, spared(definitions), {
        ...optional,
        id: 'crds',
        option: 'Delete its CRDs',
        note: say`Only if it is not to be installed again soon. A CRD takes every instance with it.`,
      });
      yield* remove(draft, spared(claims), {
        ...optional,
        id: 'claims',
        option: 'Delete its claims',
        note: say`Only if their data may go.`,
      });
      yield* removeItself(draft, installation);
    },

    loose: () =>
      unlisted.map((groupKind) =>
        manualStep({
          id: idOf(`unseen ${groupKind}`),
          title: say`Look for instances of ${code(groupKind)}`,
          note: say`They cannot be listed from here, so the steps above may have left some.`,
          objects: [],
        }),
      ),

    foreseen: (steps) => steps.flatMap(({ rounds }) => rounds),

    inventory: [
      { title: 'It consists of', objects: members },
      { title: 'These carry its finalizers', objects: holders() },
      { title: 'It serves', objects: reliance.callers() },
      { title: 'Its CRDs would take with them', objects: instances() },
      {
        title: 'These stay behind, unless a step is added for them',
        objects: [...new Set([...members, ...definitions, ...claims, ...reliance.leases()])].filter(
          (object) => !isRemoved(object) && !callers.includes(object),
        ),
      },
    ],

    warnings: [
      ...(instances().length > 0
        ? [
            say`Deleting ${targetsOf(instances())} may lose data: their controller removes what they stand for.`,
          ]
        : []),
      ...putBackWarnings([...instances(), ...callers]),
      ...(tool && precious.length > 0
        ? [say`The last step also deletes ${listed(precious)}, which came with it.`]
        : []),
    ],
  };
}
