import type { ControlPlane } from '../cluster/control-plane';
import { until } from '../support/until';

/** A namespace waits for a Certificate whose operator is scaled to zero. */
export async function stageStuckNamespace(cluster: ControlPlane) {
  const group = 'certs.example.com';
  const system = await cluster.namespace('cert-system', group);
  await system.crd('Certificate');
  const operator = await system.operator('cert-operator', 'certificates', 'scaled-to-zero');

  const s = await cluster.namespace('preview-4182', group);
  const certificate = await s.cr('Certificate', 'preview-tls');
  await s.addFinalizer(certificate, `${group}/revoke`, 'cert-operator');
  const namespace = await s.get(`namespace/${s.namespace}`);
  await s.delete(namespace);
  await until('the namespace to wait', () => s.namespaceHas('NamespaceFinalizersRemaining'));
  return { namespace, certificate, operator };
}

/** A Bucket waits for a controller of which the cluster shows no sign, so nobody can say that it is dead. */
export async function stageUnknownController(cluster: ControlPlane) {
  const s = await cluster.namespace('finance', 'storage.example.com');
  await s.crd('Bucket');
  const bucket = await s.cr('Bucket', 'invoices-2025', { finalizers: [`${s.group}/empty-bucket`] });
  await s.delete(bucket);
  return { bucket };
}

/** A Deployment was deleted with `--cascade=orphan`, and its ReplicaSet runs on. */
export async function stageOrphan(cluster: ControlPlane) {
  const s = await cluster.namespace('search');
  const deployment = await s.workload('Deployment', 'indexer', 2);
  await Promise.all((await s.podsOf('indexer')).map((pod) => s.reportPod(pod, 'ready')));
  const replicaSet = (await s.list('replicasets'))[0]!;
  await s.collectorSees(replicaSet);
  await s.delete(deployment, 'Orphan');
  await until('the Deployment to go', () => s.isGone(deployment));
  return { replicaSet };
}
