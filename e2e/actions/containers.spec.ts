import type { Action } from '@/lib/model/action';
import type { Ref } from '@/lib/model/ref';
import type { KubeObject } from '../cluster/objects';
import type { Stage } from '../cluster/stage';
import { expect, test } from '../fixtures';
import { deletion, HOLD, Operator, removal } from './operator';

const named = (objects: Ref[]) => objects.map(({ kind, name }) => `${kind}/${name}`).sort();

/** Performs the action, and checks its forecast against what is expected and then against the cluster. */
async function foretells(
  operator: Operator,
  s: Stage,
  action: Action,
  expected: { gone: string[]; stuck: string[] },
) {
  const outlook = async () => {
    const { gone, stuck } = (await operator.plan(action)).forecast;
    return { gone: named(gone), stuck: named(stuck) };
  };
  await expect.poll(outlook).toEqual(expected);
  const plan = await operator.plan(action);
  expect(await operator.perform(action, plan)).toMatchObject([{ outcome: 'done' }]);
  const manifestOf = ({ apiVersion, kind, ...metadata }: Ref) =>
    ({ apiVersion, kind, metadata }) as KubeObject;
  for (const object of plan.forecast.gone) await expect.poll(() => s.isGone(manifestOf(object))).toBe(true);
  for (const object of plan.forecast.stuck)
    await expect.poll(() => s.isTerminating(manifestOf(object))).toBe(true);
  return plan;
}

async function namespaceWithPod(operator: Operator, s: Stage) {
  const pod = await s.pod('worker', { finalizers: [HOLD] });
  const secret = await s.secret('credentials');
  const namespace = await s.get(`namespace/${s.namespace}`);
  await foretells(operator, s, deletion(namespace), {
    gone: [],
    stuck: [`Namespace/${s.namespace}`, 'Pod/worker'],
  });
  expect((await s.get(secret)).metadata.deletionTimestamp).toBeUndefined();
  const contents = ['Pod/worker', 'Secret/credentials', 'ServiceAccount/default'];
  const gone = ['ConfigMap/kube-root-ca.crt', `Namespace/${s.namespace}`, ...contents];
  await foretells(operator, s, removal(pod), { gone, stuck: [] });
}

async function definitionWithLiveController(operator: Operator, s: Stage) {
  const crd = await s.crd('Bucket');
  const definition = `CustomResourceDefinition/${crd.metadata.name}`;
  await s.operator('bucket-operator', 'buckets', 'ready');
  await s.cr('Bucket', 'scratch');
  await s.addFinalizer(await s.cr('Bucket', 'assets'), `${s.group}/empty`, 'bucket-operator');
  await expect
    .poll(async () => (await operator.plan(deletion(crd))).forecast.hangs)
    .toMatchObject([{ verdict: 'alive', clears: true }]);
  const plan = await foretells(operator, s, deletion(crd), {
    gone: ['Bucket/scratch'],
    stuck: ['Bucket/assets', definition],
  });
  expect(named(plan.forecast.afterwards!.gone)).toEqual(['Bucket/assets', definition]);
  expect(plan.forecast.afterwards!.stuckCount).toBe(0);
}

async function volumeInUse(operator: Operator, s: Stage) {
  const { claim, volume } = await s.boundClaim('data', s.namespace);
  const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }];
  await s.pod('unscheduled', {}, { volumes });
  const node = await s.node(s.namespace);
  const user = await s.pod('user', {}, { volumes, nodeName: node.metadata.name });
  // A Pod that has ended needs no kubelet to go, and holds the claim all the same.
  await s.setStatus(user, { phase: 'Succeeded' });
  const both = [`PersistentVolume/${s.namespace}`, 'PersistentVolumeClaim/data'];
  await foretells(operator, s, deletion(volume), { gone: [], stuck: both.slice(0, 1) });
  const { forecast } = await foretells(operator, s, deletion(claim), { gone: [], stuck: both });
  expect(forecast.hangs).toMatchObject([{ summary: expect.stringContaining('Pod user') }]);
  await foretells(operator, s, deletion(user), { gone: [...both, 'Pod/user'], stuck: [] });
}

test('namespaces, CRDs and protected volumes go as forecast', async ({ cluster, engine }) => {
  const operator = new Operator(await engine({ kubeconfig: cluster.kubeconfig }));
  const cases = [namespaceWithPod, definitionWithLiveController, volumeInUse];
  await Promise.all(
    cases.map(async (play, index) => play(operator, await cluster.namespace(`containers-${index}`))),
  );
});
