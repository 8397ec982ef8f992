import { targetsOf } from '@/lib/actions/wording';
import type { Steps } from '@/lib/async/steps';
import type { Context } from '@/lib/graph/context';
import { countsAsAbsent, resolveReference } from '@/lib/graph/references';
import { definedKindOf } from '@/lib/model/objects/facts';
import { CLAIM, CRD } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, kindNameOf } from '@/lib/model/objects/ref';
import { TOOLS } from '@/lib/model/relations/manages';
import { code, listed, plural, say, type Sentence } from '@/lib/model/text/sentence';
import { finalizerCause } from '@/lib/diagnosis/waits/finalizer-cause';
import { type Draft, type DraftStep, idOf, inActionSizes } from './draft';
import { type Asking, type Installation, installationOf } from './installation';
import type { Planner } from './planner';
import { ownKindsOf } from './own-kinds';
import { type Duty, Reliance } from './reliance';
import { commandFor } from './step-words';

/** The tools that apply again, on their own, whatever is missing. */
const RECONCILING_TOOLS = ['Argo CD', 'Flux'];

type Chore = Pick<DraftStep, 'id' | 'title' | 'note' | 'objects'> & Partial<DraftStep>;

function manualStep(step: Chore): DraftStep {
  return { state: 'manual', assessed: [], early: [], rounds: [], ...step };
}

/** A manual step that the user may overrule. */
function* insist(draft: Draft, step: Chore): Steps {
  const state = draft.drafting.goal.leaveOut?.includes(step.id) ? 'left-out' : 'manual';
  yield* draft.take(manualStep({ ...step, state, mayLeaveOut: true }));
}

/** Takes a step that deletes those of these objects that are still there, and not being deleted. */
function* remove(
  draft: Draft,
  objects: ObjectRecord[],
  words: Parameters<Draft['writeStep']>[1],
  isEarly = false,
): Steps {
  const uids = draft.left(objects).flatMap((object) => (isTerminating(object) ? [] : object.uid));
  for (const some of inActionSizes(uids))
    yield* draft.take(
      draft.writeStep(
        { type: 'delete', uids: some, propagation: 'Background' },
        { ...words, early: isEarly ? some : [] },
      ),
    );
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
    yield* insist(draft, {
      id: idOf(`revive ${object.uid}`),
      title: say`Bring back ${object}`,
      note: judgement.remedy ?? say`It must run to clean up what carries its finalizers.`,
      command: commandFor(before, { cause }, sees, kubeContext),
      cause: { ...cause, fixes: [] },
      verdict: 'down',
      objects: [object],
    });
  }
}

function* removeItself(draft: Draft, { label, removed, tool }: Installation, isEarly: boolean): Steps {
  const objects = draft.left(removed);
  const id = 'itself';
  if (!tool) {
    const note = say`With its Services, and the account and rights that nothing else uses.`;
    yield* remove(draft, objects, { id, title: say`Delete ${label}`, note }, isEarly);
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

/** Deletes the instances, and clears what holds them. `followers` go with their owners, which would only make them again. */
function* removeInstances(draft: Draft, instances: ObjectRecord[], followers: ObjectRecord[]): Steps {
  const note = say`Only if what they stand for may go: their controller cleans that up, data included.`;
  const following = new Set(followers.map(({ uid }) => uid));
  // The second time is for those that their owners have not taken along, as when they own each other.
  for (const some of [instances.filter(({ uid }) => !following.has(uid)), instances]) {
    if (draft.steps.some(({ state, checkFirst }) => state === 'left-out' && checkFirst)) return;
    for (const [groupKind, alike] of Map.groupBy(some, (instance) => instance.groupKind))
      yield* remove(draft, alike, { id: idOf(`instances ${groupKind}`), note, checkFirst: true });
    yield* draft.clear([...instances, ...followers]);
  }
}

/** The safe order: its instances while it still runs, then what calls it, then itself. */
export function uninstall(context: Context, subject: ObjectRecord, asking: Asking): Planner {
  const { graph } = context;
  const installation = installationOf(context, subject, asking);
  const { name, label, members, removed, tool } = installation;
  const reliance = new Reliance(context, members);
  const ownKinds = ownKindsOf(context, reliance);
  const [allCallers, callers, claims] = [reliance.callers(), reliance.ownCallers(), reliance.claims()];
  const removedUids = new Set(removed.map(({ uid }) => uid));
  const isRemoved = ({ uid }: ObjectRecord): boolean => removedUids.has(uid);

  const isInstance = ({ groupKind, namespace }: ObjectRecord): boolean =>
    ownKinds.some((kind) => kind.groupKind === groupKind && kind.isOwnIn(namespace));
  const objectsOf = (crds: ObjectRecord[]): ObjectRecord[] =>
    crds.flatMap((crd) => graph.ofKind(definedKindOf(crd))).sort(compareRefs);
  const instances = (): ObjectRecord[] => objectsOf(ownKinds.map(({ crd }) => crd)).filter(isInstance);
  const holders = (): ObjectRecord[] =>
    [...new Set(reliance.duties().flatMap((duty) => duty.holders))].sort(compareRefs);
  const followers = (): ObjectRecord[] =>
    [...new Set([...instances(), ...holders()])].filter(
      (record) =>
        record.owners.length > 0 &&
        record.owners.every((reference) => {
          const { state, owner } = resolveReference(graph, record, reference);
          return countsAsAbsent(state) || (owner !== undefined && isInstance(owner));
        }),
    );
  const definitions = ownKinds.map(({ crd }) => crd).filter((crd) => objectsOf([crd]).every(isInstance));
  const removedCrds = removed.filter(({ groupKind }) => groupKind === CRD);
  const precious = [...removedCrds, ...removed.filter(({ groupKind }) => groupKind === CLAIM)];
  const shown = (objects: ObjectRecord[]): Sentence => {
    const seen = objects.filter(asking.sees);
    return seen.length > 0 ? targetsOf(seen) : say`objects that you may not see`;
  };

  function* insistOn(
    draft: Draft,
    id: string,
    found: ObjectRecord[],
    title: (which: Sentence) => Sentence,
    note: Sentence,
  ): Steps {
    const objects = draft.left(found);
    if (objects.length > 0) yield* insist(draft, { id, title: title(shown(objects)), note, objects });
  }

  return {
    title: say`Uninstall ${label}`,
    targets: removed,
    phrase: name,
    underWay: () => [
      ...[...instances(), ...removed.flatMap(({ uid }) => graph.object(uid) ?? [])].filter(isTerminating),
      ...followers(),
    ],

    *plot(draft) {
      yield* revive(draft, reliance.duties());
      const [own, following] = [instances(), followers()];
      yield* removeInstances(draft, own, following);
      // However slow Kubernetes is with them, nothing that they need goes before they have.
      const isEarly = draft.left([...own, ...following]).length < own.length + following.length;

      const unseen = reliance.unseenKinds();
      if (unseen.length > 0) {
        yield* insist(draft, {
          id: 'unseen',
          title: say`Check what depends on it among the ${listed(unseen.map((kind) => plural(kindNameOf(kind))))}`,
          note: say`They cannot be listed from here, so steps may be missing.`,
          objects: [],
        });
      }
      yield* insistOn(
        draft,
        'holders',
        holders().filter((holder) => !isInstance(holder)),
        (which) => say`Move ${which} off it`,
        say`They carry its finalizers and are not its own, so they are never deleted here. Hand them to another controller, or delete them while it runs. Otherwise their deletion hangs later.`,
      );
      yield* insistOn(
        draft,
        'bystanders',
        objectsOf(removedCrds).filter((object) => !isInstance(object)),
        (which) => say`Keep the CRDs of ${which}`,
        say`They are not its own, and the last step deletes their CRDs, and so them. Take those CRDs out of it first.`,
      );
      yield* remove(
        draft,
        callers,
        { id: 'webhooks', note: say`The API server would go on calling it after it has gone.` },
        isEarly,
      );
      const optional = { state: 'left-out', checkFirst: true } as const;
      const spared = (objects: ObjectRecord[]): ObjectRecord[] =>
        objects.filter((object) => !isRemoved(object));
      const [ofCrds, ofClaims] = [
        { id: 'crds', option: 'Delete its CRDs', note: say`Only if it is not to be installed again soon.` },
        { id: 'claims', option: 'Delete its claims', note: say`Only if their data may go.` },
      ];
      yield* remove(draft, spared(definitions), { ...optional, ...ofCrds }, isEarly);
      yield* remove(draft, spared(claims), { ...optional, ...ofClaims }, isEarly);
      // A conversion webhook is called only while there are objects to convert.
      const stillCalls = (caller: ObjectRecord): boolean =>
        caller.groupKind === CRD ? draft.left(objectsOf([caller])).length > 0 : !callers.includes(caller);
      yield* insistOn(
        draft,
        'callers',
        spared(allCallers).filter(stillCalls),
        (which) => say`Stop ${which} from calling it`,
        say`They serve others too, so they are not deleted. Every request that needs it will fail once it has gone.`,
      );
      yield* removeItself(draft, installation, isEarly);
    },

    loose: () => [],

    foreseen: (steps) => steps.flatMap(({ rounds }) => rounds),

    inventory: [
      { title: 'It consists of', objects: members },
      { title: 'These carry its finalizers', objects: holders() },
      { title: 'It serves', objects: allCallers },
      {
        title: 'Its CRDs would take with them',
        objects: objectsOf([...new Set([...definitions, ...removedCrds])]),
      },
      {
        title: 'These stay behind, unless a step is added for them',
        objects: [
          ...new Set([...members, ...ownKinds.map(({ crd }) => crd), ...claims, ...reliance.leases()]),
        ].filter((object) => !isRemoved(object) && !callers.includes(object)),
      },
    ],

    warnings: [
      ...(instances().length > 0
        ? [say`Deleting ${shown(instances())} may lose data: their controller removes what they stand for.`]
        : []),
      ...putBackWarnings([...instances(), ...callers].filter(asking.sees)),
      ...(tool && precious.length > 0
        ? [say`The last step also deletes ${listed(precious)}, which came with it.`]
        : []),
    ],
  };
}
