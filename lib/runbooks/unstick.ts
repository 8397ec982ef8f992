import { phraseFor } from '@/lib/actions/wording';
import { stepOf, stepsFrom } from '@/lib/diagnosis/waits/trace';
import type { Context } from '@/lib/graph/context';
import type { Reason } from '@/lib/model/diagnosis/reasons';
import { Problem } from '@/lib/model/errors/problem';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { say } from '@/lib/model/text/sentence';
import { ranked } from '@/lib/rules/cause';
import { type DraftStep, idOf } from './draft';
import type { Planner } from './planner';

/** A forecast takes Kubernetes to be working, and what cannot be seen to be absent. */
const UNFORESEEN: readonly Reason[] = ['collector-stalled', 'unseen'];
/** These are usually a pause between two retries, and worth a step only where nothing else is wrong. */
const PAUSES: readonly Reason[] = ['namespace-controller', 'kubelet'];

/** The steps that finish one deletion. */
export function unstick(context: Context, goal: ObjectRecord): Planner {
  if (!isTerminating(goal))
    throw new Problem(422, `${goal.kind} ${goal.name} is not being deleted, so there is nothing to unstick.`);
  const chain = (): ReturnType<typeof stepsFrom> => {
    const start = stepOf(context, goal);
    return start ? stepsFrom(start) : [];
  };
  return {
    title: say`Finish the deletion of ${goal}`,
    targets: [goal],
    phrase: phraseFor([goal]),
    inventory: [],
    warnings: [],
    underWay: () =>
      chain()
        .map(({ record }) => record)
        .filter(isTerminating),
    plot: (draft) => draft.clear([goal]),

    loose({ steps }) {
      const reasons = steps.length > 0 ? UNFORESEEN : [...UNFORESEEN, ...PAUSES];
      const causes = chain().flatMap((step) => step.causes.filter(({ reason }) => reasons.includes(reason)));
      return [...Map.groupBy(ranked(causes), ({ key }) => key).values()].flatMap((alike) =>
        alike
          .slice(0, 1)
          .filter(({ key }) => steps.every(({ cause }) => cause?.key !== key))
          .map((cause): DraftStep => ({
            id: idOf(cause.key),
            state: 'manual',
            title: say`${cause}`,
            note: cause.advice,
            cause,
            objects: alike.map(({ object }) => object),
            assessed: [],
            early: [],
            rounds: [],
          })),
      );
    },

    // What a person may do later is no part of what they confirm now.
    foreseen: (steps) =>
      steps.flatMap(({ state, deferred, rounds }) => (state === 'manual' || deferred ? [] : rounds)),
  };
}
