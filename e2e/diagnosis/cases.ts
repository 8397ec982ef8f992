import type { ControlPlane } from '../cluster/control-plane';
import type { KubeObject } from '../cluster/objects';
import type { Stage } from '../cluster/stage';
import type { Engine } from '../support/engine';
import type { Player } from '../support/side-by-side';
import { until } from '../support/until';

/** What the product says of objects, in short lines that a test can state whole. */
export function answersOf({ diagnosis, seen }: Engine) {
  const detail = (object: KubeObject) => diagnosis.detail(object.metadata.uid);
  const line = ({ reason, object }: { reason: string; object: { kind: string; name: string } }) =>
    `${reason} ${object.kind}/${object.name}`;
  return {
    detail,
    seen,
    /** `reason Kind/name` for each cause, once it is stuck. */
    stuckOn: (object: KubeObject) => {
      const deletion = detail(object)?.deletion;
      return deletion?.state === 'stuck' ? deletion.causes.map(line) : deletion?.state;
    },
    next: (object: KubeObject) => detail(object)?.deletion?.next.map(line),
    /** `verdict basis` for each finalizer. */
    verdicts: (object: KubeObject) =>
      detail(object)?.finalizers.map(({ verdict, basis }) => `${verdict} ${basis}`),
    findings: (object: KubeObject) => detail(object)?.findings.map(({ type }) => type),
    typesIn: (namespace: string) =>
      diagnosis
        .findings()
        .flatMap(({ finding, affected }) =>
          affected.some((object) => object.namespace === namespace) ? finding.type : [],
        ),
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
