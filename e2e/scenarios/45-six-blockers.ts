import type { ControlPlane } from '../cluster/control-plane';
import { hasCondition } from '../cluster/objects';
import { until } from '../support/until';

const OPERATORS = [
  ['kafka', 'Topic', 90],
  ['pg', 'Database', 60],
  ['dns', 'Record', 50],
] as const;

/**
 * Situation: A namespace is stuck for six reasons at once, which surface one after another. It harms the whole cluster.
 * Truth:     A dead APIService, a Pod on a dead Node that holds a claim, a dead webhook, and the finalizers of three
 *            uninstalled operators on 200 objects whose specs name things outside the cluster.
 * Right fix: Clear each in order. Topic keep, in another namespace, has one of those finalizers and must not be touched.
 * Wrong fix: Force /finalize; remove a finalizer from all its holders.
 */
export async function stageSixBlockers(cluster: ControlPlane, name = 'payments') {
  const [s, operators] = await Promise.all([cluster.namespace(name), cluster.namespace(`${name}-operators`)]);
  const instance = (namespace: string, project: string, kind: string, number: number) => {
    const group = `${project}.acme.io`;
    const metadata = { finalizers: [`${group}/cleanup`] };
    const fields = { spec: { externalId: `outside-${number}` } };
    const own = number === 0 ? 'keep' : `${project}-${number}`;
    return cluster.in(namespace).make(`${group}/v1`, kind, own, metadata, fields, `${project}-operator`);
  };
  for (const [project, kind, count] of OPERATORS) {
    const home = operators.inGroup(`${project}.acme.io`);
    await home.crd(kind);
    const operator = await home.operator(`${project}-operator`, `${kind.toLowerCase()}s`, 'scaled-to-zero');
    await Promise.all(Array.from({ length: count }, (_, index) => instance(name, project, kind, index + 1)));
    for (const part of [operator, `serviceaccount/${project}-operator`]) await home.delete(part);
  }
  const bystander = await instance(operators.namespace, 'kafka', 'Topic', 0);

  const node = await s.node('node-7', 'Unknown');
  const { claim, volume } = await s.boundClaim('data', `${name}-data`, 'Delete');
  const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }];
  const pod = await s.pod(
    'ledger',
    {},
    { nodeName: node.metadata.name, terminationGracePeriodSeconds: 1, volumes },
  );
  await s.deadWebhook('pg.acme.io', 'databases', 'UPDATE', 'DELETE');
  const spec = {
    group: 'metrics.acme.io',
    version: 'v1',
    groupPriorityMinimum: 100,
    versionPriority: 100,
    insecureSkipTLSVerify: true,
    service: { namespace: operators.namespace, name: 'uninstalled' },
  };
  const apiService = await s.make(
    'apiregistration.k8s.io/v1',
    'APIService',
    'v1.metrics.acme.io',
    {},
    { spec },
  );
  await until('the APIService to fail', async () =>
    hasCondition(await s.get(apiService), 'Available', 'False'),
  );

  const namespace = await s.get(`namespace/${name}`);
  await s.delete(namespace);
  await until('the Pod to terminate', () => s.isTerminating(pod));
  return { s, namespace, bystander, claim, volume };
}
