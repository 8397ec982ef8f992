import { createHash } from 'node:crypto';
import { assess, type Assessed } from '@/lib/actions/assess';
import type { CheckContext } from '@/lib/actions/assessment';
import { writesOf } from '@/lib/actions/inquire';
import { targetsOf, titleOf } from '@/lib/actions/wording';
import type { Steps } from '@/lib/async/steps';
import { blockerOf } from '@/lib/diagnosis/waits/blocker';
import { playRound } from '@/lib/forecast/settle';
import type { Simulation } from '@/lib/forecast/simulation';
import type { Round } from '@/lib/forecast/world';
import { type Action, MAX_TARGETS } from '@/lib/model/actions/action';
import type { Goal, Step } from '@/lib/model/actions/runbook';
import { NODE } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, compareText, type Ref } from '@/lib/model/objects/ref';
import { counted, say, type Sentence } from '@/lib/model/text/sentence';
import { compareUrgency } from '@/lib/rules/cause';
import type { Asking } from './installation';
import { cautiousJudgement, isOfCaller, remediesFor, type Remedy, type Surroundings } from './remedies';
import { adviceOf, checkOf, chore, commandFor, reasonOf } from './step-words';

/** A runbook that needs more is incomplete, and planning again after its run gives the rest. */
const MOST_ROUNDS = 100;
/** A run gets as far as it can before it waits, or needs a person. */
const STATES: readonly Step['state'][] = ['left-out', 'write', 'wait', 'manual'];

type Shown =
  | 'id'
  | 'state'
  | 'note'
  | 'command'
  | 'option'
  | 'deferred'
  | 'checkFirst'
  | 'mayLeaveOut'
  | 'verdict'
  | 'cause';

export interface DraftStep extends Pick<Step, Shown> {
  title: Sentence;
  objects: Ref[];
  /** These two are of a step that writes. */
  action?: Action;
  assessed: Assessed[];
  /** The UIDs of the objects for which the cluster is not ready yet. */
  early: string[];
  rounds: Round[];
}

export interface Drafting extends Asking {
  goal: Goal;
  checks: CheckContext;
  /** In a run: `uid finalizer`, for each whose clean-up the review skips. */
  skipped?: ReadonlySet<string>;
}

/** It shows no name, and stays the same from one planning to the next. */
export function idOf(key: string): string {
  return createHash('sha256').update(key).digest('hex').slice(0, 8);
}

/** More objects than one action takes are several steps. */
export function inActionSizes<Item>(items: readonly Item[]): Item[][] {
  return [...Map.groupBy(items, (_, index) => Math.floor(index / MAX_TARGETS)).values()];
}

/** A runbook in the making: each step is played on one overlay, whose diagnosis gives the next. */
export class Draft {
  readonly steps: DraftStep[] = [];
  /** What Kubernetes has yet to change, with no help, before the first step. */
  readonly pending: ObjectRecord[];
  private readonly around: Surroundings;
  private readonly checks: CheckContext;
  /** `key uid`, for each remedy that has its step. */
  private readonly taken = new Set<string>();

  constructor(
    readonly simulation: Simulation,
    readonly drafting: Drafting,
  ) {
    const { context, before, overlay, reached } = simulation;
    const { checks, sees } = drafting;
    const around = (this.around = { context, before, sees });
    this.pending = [...reached.values()].filter(({ uid }) => overlay.get(uid) !== before.graph.object(uid));
    this.checks = {
      ...checks,
      find: (uid) => checks.find(uid) && overlay.get(uid),
      diagnosis: {
        graph: context.graph,
        now: () => checks.diagnosis.now(),
        loss: (uid) => checks.diagnosis.loss(uid),
        findingsOf: (uid) => checks.diagnosis.findingsOf(uid),
        judge: (record, finalizer) => cautiousJudgement(around, record, finalizer),
        blockerOf: (record, finalizer) => blockerOf(context, record, finalizer),
      },
    };
  }

  /** Those of these objects that the steps so far have left. */
  left(objects: readonly { uid: string }[]): ObjectRecord[] {
    return objects.flatMap(({ uid }) => this.simulation.overlay.get(uid) ?? []);
  }

  /** A step that writes, unless it is left out, or optional and not added. If a check refuses, it is a manual one. */
  writeStep(action: Action, words: Pick<DraftStep, 'id' | 'note'> & Partial<DraftStep>): DraftStep {
    const { add = [], leaveOut = [] } = this.drafting.goal;
    const assessed = action.uids.map((uid) => assess(this.checks, action, uid));
    const objects = assessed.flatMap(({ target }) => target ?? []);
    const step = {
      title: titleOf(this.checks, action, objects),
      objects,
      early: [],
      mayLeaveOut: words.option === undefined || undefined,
      ...words,
      assessed: [],
      rounds: [],
    };
    if (leaveOut.includes(step.id) || (step.state === 'left-out' && !add.includes(step.id)))
      return { ...step, state: 'left-out' };
    const refusal = assessed.find((one) => one.refusal)?.refusal;
    if (refusal) return { ...step, state: 'manual', note: refusal };
    return { ...step, state: 'write', action, assessed, rounds: [{ writes: writesOf(assessed) }] };
  }

  /** Plays it, and adds it. Like objects that surface one after another are one step. */
  *take(step: DraftStep): Steps {
    for (const round of step.rounds) yield* playRound(this.simulation, round);
    const last = this.steps.at(-1);
    const deferred = this.steps.some(({ state }) => state === 'manual') || undefined;
    if (
      !last?.action ||
      !step.action ||
      last.id !== step.id ||
      last.objects.length + step.objects.length > MAX_TARGETS
    ) {
      this.steps.push({ ...step, deferred });
      return;
    }
    last.action = { ...last.action, uids: [...last.action.uids, ...step.action.uids] };
    last.objects = [...last.objects, ...step.objects];
    last.assessed = [...last.assessed, ...step.assessed];
    last.rounds = [...last.rounds, ...step.rounds];
    last.early = [...last.early, ...step.action.uids];
    last.title = titleOf(
      this.checks,
      last.action,
      last.assessed.flatMap(({ target }) => target ?? []),
    );
  }

  /** Takes a step for each thing that holds these deletions, as it surfaces, until none is left. */
  *clear(deletions: readonly { uid: string }[]): Steps {
    const serves = deletions.map(({ uid }) => uid);
    for (let round = 0; round < MOST_ROUNDS; round += 1) {
      const remedies = yield* remediesFor(this.around, this.left(deletions).filter(isTerminating));
      const fresh = new Map(remedies.map((remedy) => [`${remedy.key} ${remedy.target.uid}`, remedy]));
      const open = [...fresh].flatMap(([name, remedy]) => (this.taken.has(name) ? [] : remedy));
      const [next] = [...Map.groupBy(open, ({ key }) => key).values()]
        .flatMap((alike) =>
          alike.slice(0, 1).map((first) => ({ alike, first, state: this.stateOf(first, alike) })),
        )
        .sort(
          (a, b) =>
            STATES.indexOf(a.state) - STATES.indexOf(b.state) ||
            compareUrgency(a.first.cause, b.first.cause) ||
            compareText(a.first.key, b.first.key),
        );
      if (!next) return;
      const all = next.alike.sort((a, b) => compareRefs(a.target, b.target));
      for (const { key, target } of all) this.taken.add(`${key} ${target.uid}`);
      for (const alike of inActionSizes(all)) {
        const step = this.stepOf(alike[0] ?? next.first, alike, next.state);
        yield* this.take({ ...step, rounds: step.rounds.map((one) => ({ ...one, serves })) });
      }
    }
  }

  /** An uninstall was not asked to delete what merely uses one of its instances. */
  private isRight({ isRight, action, cause }: Remedy): boolean {
    return (
      isRight && (this.drafting.goal.type === 'unstick' || action?.type !== 'delete' || isOfCaller(cause))
    );
  }

  private stateOf(first: Remedy, alike: Remedy[]): Step['state'] {
    const { key, action, finalizer } = first;
    const { add = [] } = this.drafting.goal;
    const isSkipped = (name: string): boolean =>
      add.includes(name) || alike.every(({ target }) => this.drafting.skipped?.has(`${target.uid} ${name}`));
    const isAdded = add.includes(idOf(key)) || (finalizer !== undefined && isSkipped(finalizer));
    if (action && (this.isRight(first) || isAdded)) return 'write';
    return alike.every(({ isExpected }) => isExpected) ? 'wait' : 'manual';
  }

  private stepOf(first: Remedy, alike: Remedy[], state: Step['state']): DraftStep {
    const { key, cause, action, finalizer, verdict } = first;
    const { sees, kubeContext } = this.drafting;
    const objects = alike.map(({ target }) => target);
    const words = {
      id: idOf(key),
      cause: { ...cause, alike: alike.length, fixes: [] },
      verdict,
      option:
        action && !this.isRight(first)
          ? finalizer
            ? 'Skip its clean-up'
            : cause.fixes[0]?.label
          : undefined,
    };
    if (action && state === 'write') {
      const check = checkOf(this.simulation.before, first, targetsOf(objects));
      return this.writeStep(
        { ...action, uids: objects.map(({ uid }) => uid) },
        {
          ...words,
          note: check ? say`${check}${this.podsLostWith(first) ?? ''}` : reasonOf(first),
          checkFirst: check && true,
          early: alike.flatMap(({ isDue, target }) => (isDue ? [] : target.uid)),
        },
      );
    }
    const entrusted = finalizer === undefined ? [] : objects.map(({ uid }) => ({ uid, finalizer }));
    return {
      ...words,
      state,
      title: chore(first, targetsOf(objects)),
      note: state === 'wait' ? say`It is alive, and finishes its clean-up by itself.` : adviceOf(first),
      command: state === 'manual' ? commandFor(this.simulation.before, first, sees, kubeContext) : undefined,
      objects,
      assessed: [],
      early: [],
      rounds: [{ writes: [], entrusted }],
    };
  }

  private podsLostWith({ target }: Remedy): Sentence | undefined {
    const node = this.simulation.overlay.get(target.uid);
    if (node?.groupKind !== NODE) return undefined;
    const others = this.left(this.simulation.podsOn(node)).filter(
      (pod) => !isTerminating(pod) && this.drafting.sees(pod),
    );
    return others.length > 0 ? say` It takes ${counted(others.length, 'other Pod')} with it.` : undefined;
  }
}
