import { z } from 'zod';
import { Actions } from '@/lib/actions/actions';
import { findRelease } from '@/lib/cli/find-object';
import type { Reading } from '@/lib/cli/reading';
import { UNRESTRICTED } from '@/lib/model/access/viewer';
import { forecastLines } from '@/lib/model/actions/forecast-words';
import type { Plan } from '@/lib/model/actions/plan';
import { goalSchema } from '@/lib/model/actions/runbook';
import { Problem } from '@/lib/model/errors/problem';
import type { Sentence } from '@/lib/model/text/sentence';
import { contentsOf } from '@/lib/runbooks/installation';
import { Runbooks } from '@/lib/runbooks/runbooks';
import { type Data, List } from './answer';
import { nameOf, namespaceInput, objectInput, objectNamed, tool } from './tool';

const MAX_OBJECTS = 100;
const releaseInput = z.string().max(253).optional().describe('A Helm release instead');

/** With no audit log and no dry runs, so that it could not write if it were asked to. */
function plannerFor({ engine, client }: Reading): Actions {
  return new Actions({ engine, live: client && { client }, readOnly: true });
}

function listOf(sentences: readonly Sentence[]): List {
  return new List(sentences.map(({ summary }) => summary));
}

function forecastOf({ forecast, explanation }: Pick<Plan, 'forecast' | 'explanation'>): Data {
  return {
    title: explanation.title.summary,
    counts: forecast.counts,
    forecast: listOf([...forecastLines(forecast), ...explanation.consequences]),
    warnings: listOf(explanation.warnings),
    notSeen: listOf(forecast.unseen),
  };
}

export const whatIfTool = tool(
  {
    name: 'what_if',
    description:
      'Forecast deleting some objects, and delete nothing: what goes with them, what hangs, and what is left behind. It is not safe if `harms` has anything.',
    more: '`counts` is whole, and `ownerscope what-if -o json` lists more.',
    input: {
      objects: z.array(objectInput).max(MAX_OBJECTS).default([]),
      release: releaseInput,
      namespace: namespaceInput,
      cascade: z
        .enum(['background', 'foreground', 'orphan'])
        .default('background')
        .describe('As in kubectl delete'),
    },
  },
  async ({ objects, release: name, namespace, cascade }, { reading }) => {
    const { engine, defaultNamespace } = reading;
    const { release } =
      name === undefined ? {} : findRelease(engine.graph, name, namespace, defaultNamespace);
    const targets = [
      ...objects.map((object) => objectNamed(reading, object, namespace)),
      ...(release ? contentsOf(engine.diagnosis.context, release).removed : []),
    ];
    if (targets.length === 0)
      throw new Problem(400, 'Say what would be deleted: `objects`, or a `release` that has some.');
    const propagation = ({ background: 'Background', foreground: 'Foreground', orphan: 'Orphan' } as const)[
      cascade
    ];
    const uids = [...new Set(targets.map(({ uid }) => uid))];
    const plan = await plannerFor(reading).plan({ type: 'delete', uids, propagation }, UNRESTRICTED);
    if (plan.refusedBy === 'check') throw new Problem(503, plan.refusal ?? '');
    const { gone, stuck, uncertain, counts } = plan.forecast;
    return {
      harms: new List(plan.harms),
      ...forecastOf(plan),
      gone: new List(gone.map(nameOf), counts.gone),
      stuck: new List(stuck.map(nameOf), counts.stuck),
      uncertain: new List(uncertain.map(nameOf), counts.uncertain),
    };
  },
);

export const runbookTool = tool(
  {
    name: 'runbook',
    description:
      'Plan, and do not run, the steps that finish a stuck deletion (unstick) or that remove a controller or Helm release without leaving anything stuck (uninstall). A person runs them with `ownerscope fix` or `ownerscope uninstall`.',
    more: '`ownerscope fix --dry-run` or `ownerscope uninstall --dry-run` prints all of it.',
    input: {
      goal: goalSchema.shape.type.default('unstick'),
      object: objectInput.optional(),
      release: releaseInput,
      namespace: namespaceInput,
    },
  },
  async ({ goal: type, object, release, namespace }, { reading }) => {
    const { engine, defaultNamespace } = reading;
    if ((object === undefined) === (release === undefined))
      throw new Problem(400, 'Give either `object` or `release`.');
    const { uid } =
      object === undefined
        ? findRelease(engine.graph, release ?? '', namespace, defaultNamespace)
        : objectNamed(reading, object, namespace);
    engine.preferredUid = uid;
    const goal = { type: object === undefined ? 'uninstall' : type, uid } as const;
    const runbook = await new Runbooks(plannerFor(reading)).plan(goal, UNRESTRICTED);
    return {
      outlook: runbook.outlook.summary,
      complete: runbook.complete,
      steps: new List(
        runbook.steps.map(({ summary, state, note, verdict, checkFirst, deferred, option, objectCount }) => ({
          step: summary,
          state,
          note: note.summary,
          verdict,
          checkFirst,
          deferred,
          option,
          objectCount,
        })),
      ),
      ...forecastOf(runbook),
    };
  },
);
