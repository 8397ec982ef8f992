import { answersIn } from '@/lib/diagnosis/testing/answers';
import type { ControlPlane } from '../cluster/control-plane';
import type { KubeObject } from '../cluster/objects';
import type { Stage } from '../cluster/stage';
import type { Engine } from '../support/engine';
import type { Player } from '../support/side-by-side';
import { until } from '../support/until';

export function answersOf({ diagnosis, seen }: Engine) {
  return {
    ...answersIn(diagnosis, ({ metadata }: KubeObject) => metadata.uid),
    seen,
    /** Resolves once no waiting period can change an answer any more, so that silence means something. */
    outlast: async (ms: number) => {
      const end = diagnosis.now() + ms;
      await until('the waiting periods to pass', () => diagnosis.now() > end);
    },
  };
}

export type Case = (stage: Stage, answers: ReturnType<typeof answersOf>) => Promise<void>;

/** Gives each case a namespace and an API group of its own. */
export function diagnosing(cluster: ControlPlane, engine: Engine, prefix: string): Player<Case> {
  return async (run, index) => {
    const name = `${prefix}${index}`;
    await run(await cluster.namespace(name, `${name}.${name}.test`), answersOf(engine));
  };
}
