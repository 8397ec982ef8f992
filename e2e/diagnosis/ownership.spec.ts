import { CONTROLLER, type KubeObject, ownedBy, ref } from '../cluster/objects';
import type { Stage } from '../cluster/stage';
import { expect, test } from '../fixtures';
import { reportCase } from '../support/side-by-side';
import { until } from '../support/until';
import { type Case, diagnosing } from './cases';

const SETTLED = 4500;

/** `change` is made to a watched object, and must leave it in exactly these findings. */
function after(
  findings: string[],
  stage: (s: Stage) => Promise<KubeObject>,
  change: (s: Stage, object: KubeObject) => Promise<unknown>,
): Case {
  return async (s, answers) => {
    const object = await stage(s);
    await answers.seen(object);
    await change(s, object);
    await answers.outlast(SETTLED);
    await expect.poll(() => answers.findings(object)).toEqual(findings);
  };
}

async function owned(s: Stage) {
  const metadata = {
    finalizers: [`${s.group}/unregister`],
    ...ownedBy(await s.configMap('owner'), CONTROLLER),
  };
  const child = await s.configMap('child', metadata, 'shop-operator');
  await s.collectorSees(child);
  return child;
}

async function shared(s: Stage) {
  return s.secret(
    'shared',
    { ownerReferences: [ref(await s.configMap('a')), ref(await s.configMap('b'))] },
    'host-operator',
  );
}

async function flip(times: number, ...moves: (() => Promise<unknown>)[]) {
  for (let round = 0; round < times; round++) for (const move of moves) await move();
}

async function route(s: Stage) {
  await s.crd('Route');
  return s.cr('Route', 'shop');
}

const CASES: Record<string, Case> = {
  'a replace that changes nothing else still strips': after(['ownership-lost'], owned, (s) =>
    s.replace(
      { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'child' }, data: { key: 'value' } },
      { manager: 'templater' },
    ),
  ),
  'orphan deletion is no loss': after([], owned, (s) => s.delete('configmap/owner', 'Orphan')),
  "the collector's pruning is no loss": after([], shared, (s) => s.delete('configmap/a')),
  "a ReplicaSet's release is an orphan and no loss": after(
    ['orphan'],
    async (s) => {
      await s.workload('Deployment', 'web', 1);
      return (await s.podsOf('web'))[0]!;
    },
    (s, pod) => s.patch(pod, { metadata: { labels: { app: 'quarantined' } } }),
  ),

  'a finalizer that is taken out and put back again and again is a fight': after(
    ['controller-fight'],
    owned,
    (s, child) =>
      flip(
        2,
        () => s.removeFinalizer(child, `${s.group}/unregister`, 'janitor'),
        () => s.addFinalizer(child, `${s.group}/unregister`, 'shop-operator'),
      ),
  ),
  'three undoings of a status are a fight': after(['controller-fight'], route, (s, object) =>
    flip(
      2,
      () => s.setStatus(object, { phase: 'Ready' }, 'router'),
      () => s.setStatus(object, { phase: 'Pending' }, 'auditor'),
    ),
  ),

  'a retained claim is no orphan': async (s, answers) => {
    const volumeClaimTemplates = [
      {
        metadata: { name: 'data' },
        spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
      },
    ];
    await s.workload('StatefulSet', 'db', 1, { spec: { volumeClaimTemplates } });
    const claim = await until('the claim', () => s.find('pvc/data-db-0'));
    await answers.outlast(SETTLED);
    expect(answers.findings(claim)).toEqual([]);
  },

  'references resolve as the collector resolves them': async (s, answers) => {
    const owner = await s.workload('Deployment', 'web', 0);
    const autoscaler = await s.make(
      'autoscaling/v1',
      'HorizontalPodAutoscaler',
      'web',
      {},
      {
        spec: { maxReplicas: 2, scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' } },
      },
    );
    const cases = {
      valid: [ref(owner, { kind: 'deployment' }), ref(autoscaler)],
      unresolvable: [ref(owner, { kind: 'deployments' })],
      'wrong-name': [ref(owner, { kind: 'StatefulSet' })],
    };
    for (const [state, ownerReferences] of Object.entries(cases)) {
      const child = await s.secret(state, { ownerReferences, finalizers: [`${s.group}/hold`] });
      await expect
        .poll(() => answers.detail(child)?.owners.map((found) => found.state))
        .toEqual(ownerReferences.map(() => state));
    }
  },
};

for (const title of Object.keys(CASES))
  test(title, ({ cluster, engine }) =>
    reportCase(CASES, async () => {
      const watcher = await engine({ kubeconfig: cluster.kubeconfig, stuckAfter: 1000 });
      return diagnosing(cluster, watcher, 'ownership');
    }),
  );
