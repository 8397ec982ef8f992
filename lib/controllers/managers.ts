import { tellingWordsOf } from '@/lib/model/names';

// These write what somebody handed them, finalizers included, and never come back to remove them.
const COURIER =
  /^(kubectl.*|oc|helm|helm-controller|kustomize-controller|argocd(-server|(-application(set)?)?-controller)?|terraform(-provider.*)?|hashicorp|pulumi-(resource-.*|kubernetes(-[0-9a-f]+)?)|kapp|velero(-server)?|k9s|mozilla|curl|ownerscope|kube-(apiserver|controller-manager|scheduler)|kubelet|k3s|before-first-apply|ancient-changes)$/i;
// The default name of a client library, which any program built on it may bear.
const LIBRARY =
  /^(kopf|fabric8.*|okhttp|openapi-generator|swagger-codegen|python-requests|node|node-fetch|undici|kube-rs)$/i;

export function isCourier(manager: string): boolean {
  return COURIER.test(manager);
}

/** Whether a field manager's name points at one controller. */
export function identifies(manager: string): boolean {
  return !isCourier(manager) && !LIBRARY.test(manager) && tellingWordsOf(manager).length > 0;
}

/** `example.com` of `example.com/cleanup`; a name without a slash is a domain as a whole. */
export function domainOf(finalizer: string): string {
  return finalizer.split('/', 1)[0] ?? finalizer;
}

/** The domain and its parent, unless that is a bare top-level domain or shared by all of Kubernetes. */
export function domainsOf(finalizer: string): string[] {
  const domain = domainOf(finalizer);
  const parent = domain.slice(domain.indexOf('.') + 1);
  const isTelling = parent.includes('.') && !/^((x-)?k8s|kubernetes)\.io$/.test(parent);
  return isTelling ? [domain, parent] : [domain];
}

/** Whether the finalizer is named after this API group: `db.example.com/x`, or `finalizer.db.example.com`. */
export function isNamedAfter(finalizer: string, apiGroup: string): boolean {
  const domain = domainOf(finalizer);
  if (!apiGroup.includes('.')) return false;
  return domain === apiGroup || domain.endsWith(`.${apiGroup}`) || apiGroup.endsWith(`.${domain}`);
}
