import type { Finding } from '@/lib/model/diagnosis/finding';
import type { Verdict } from '@/lib/model/controllers/verdict';
import type { ControlPlane } from '../cluster/control-plane';
import type { KubeObject } from '../cluster/objects';
import type { Stage } from '../cluster/stage';
import { until } from '../support/until';

/** What the product must say, with `--stuck-after 5s` and watching from before the staging. */
export interface Expectation {
  /** As `kubectl -n NAMESPACE get` takes them, and so as `Stage.select` does. */
  objects: string;
  /** `stuck`: with `cause` among its causes. `deleting`: not stuck. `quiet`: in no finding. Or a type of finding. */
  expect: 'stuck' | 'deleting' | 'quiet' | Finding['type'];
  /** A glob for `Kind/name`. */
  cause?: string;
  /** A glob. */
  finalizer?: string;
  /** Any one of them. */
  verdicts?: Verdict[];
  /** The words of one of its causes, followed by that one's advice. */
  says?: RegExp;
  /** How many objects its finding has, which has no other cause. */
  together?: number;
}

/** Resolves once whoever watches holds the object, so that what is done to it next is seen as a change. */
export type Seen = (object: KubeObject) => Promise<unknown>;

export interface Scenario {
  namespace: string;
  /** The API group of its kinds. */
  group?: string;
  /** It harms the whole cluster, so it is staged last, and never on a shared one. */
  exclusive?: boolean;
  /** Its finding rests on changes that were watched, so a late watcher or a dump cannot give it. */
  needsHistory?: boolean;
  /** Only a dry run shows its cause, so kubectl's output cannot. */
  needsDryRun?: boolean;
  stage(stage: Stage, seen: Seen): Promise<void>;
  /** Throws unless the cluster is in the staged state. */
  check(stage: Stage): Promise<void>;
  expected: Expectation[];
  /** Findings about objects that are no longer there to ask about. */
  findings?: { type: Finding['type']; says: RegExp }[];
}

/** The helpers for a scenario's namespace. */
export function stageOf(cluster: ControlPlane, { namespace, group }: Scenario): Stage {
  return cluster.in(namespace, group);
}

/** Stages them all at once, the exclusive ones last, and returns when each one's check holds. */
export async function stageScenarios(
  cluster: ControlPlane,
  scenarios: readonly Scenario[],
  seen: Seen = async () => {},
): Promise<void> {
  const stageOne = async (scenario: Scenario) => {
    const stage = stageOf(cluster, scenario);
    await stage.createNamespace();
    await scenario.stage(stage, seen);
    await until(`${scenario.namespace} to settle`, () => scenario.check(stage).then(() => true));
  };
  await Promise.all(scenarios.filter(({ exclusive }) => !exclusive).map(stageOne));
  await Promise.all(scenarios.filter(({ exclusive }) => exclusive).map(stageOne));
}
