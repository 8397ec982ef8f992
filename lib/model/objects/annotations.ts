export const TOKEN_ACCOUNT = 'kubernetes.io/service-account.name';
export const TOKEN_ACCOUNT_UID = 'kubernetes.io/service-account.uid';
export const MIRROR_POD = 'kubernetes.io/config.mirror';
/** On a Node whose volumes kube-controller-manager attaches and detaches. */
export const CONTROLLER_ATTACHES = 'volumes.kubernetes.io/controller-managed-attach-detach';

const KEPT = new Set([
  TOKEN_ACCOUNT,
  TOKEN_ACCOUNT_UID,
  CONTROLLER_ATTACHES,
  'argocd.argoproj.io/installation-id',
  'argocd.argoproj.io/sync-options',
  'argocd.argoproj.io/tracking-id',
  'batch.kubernetes.io/cronjob-scheduled-timestamp',
  'cert-manager.io/certificate-name',
  'cert-manager.io/certificate-revision',
  'cluster.x-k8s.io/machine',
  'crossplane.io/external-name',
  'deployment.kubernetes.io/revision',
  'helm.sh/hook',
  'helm.sh/resource-policy',
  'kcp.dev/cluster',
  'kcp.io/cluster',
  MIRROR_POD,
  'kustomize.toolkit.fluxcd.io/prune',
  'kustomize.toolkit.fluxcd.io/reconcile',
  'meta.helm.sh/release-name',
  'meta.helm.sh/release-namespace',
  'objectset.rio.cattle.io/owner-gvk',
  'objectset.rio.cattle.io/owner-name',
  'objectset.rio.cattle.io/owner-namespace',
  'operator-sdk/primary-resource',
  'operator-sdk/primary-resource-type',
  'pv.kubernetes.io/provisioned-by',
  'resource.kubernetes.io/pod-claim-name',
]);
const PAUSE = /(^|[/.-])(paused?|suspend(ed)?|detached|skip-reconcile|reconcile-paused)$/i;

export function isPauseAnnotation(key: string, value: string): boolean {
  return PAUSE.test(key) && /^(|true|yes|1)$/i.test(value);
}

/** An allow-list, because `last-applied-configuration` and its like carry a Secret's values. */
export function isKeptAnnotation(key: string, value: string): boolean {
  return KEPT.has(key) || isPauseAnnotation(key, value);
}
