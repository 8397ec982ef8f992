import { tellingWordsOf } from '@/lib/model/controllers/names';

// People's tools and Kubernetes itself: they write what they are handed, and never come back to remove it.
const TOOL =
  /^(kubectl.*|oc|helm|argocd-server|terraform(-provider.*)?|hashicorp|pulumi-(resource-.*|kubernetes(-[0-9a-f]+)?)|kapp|k9s|mozilla|curl|ownerscope|kube-(apiserver|controller-manager|scheduler)|kubelet|k3s|before-first-apply|ancient-changes)$/i;
// These are controllers of their own kinds, and such tools for every other.
const DEPLOYER =
  /^(helm-controller|kustomize-controller|argocd((-application(set)?)?-controller)?|velero(-server)?)$/i;
// The default name of a client library, which any program built on it may bear.
const LIBRARY =
  /^(kopf|fabric8.*|okhttp|openapi-generator|swagger-codegen|python-requests|node|node-fetch|undici|kube-rs)$/i;

export function isTool(manager: string): boolean {
  return TOOL.test(manager);
}

/** Whether it writes finalizers that are somebody else's. */
export function appliesManifests(manager: string): boolean {
  return isTool(manager) || DEPLOYER.test(manager);
}

/** Whether the name points at one program, as `manager` and `kopf` do not. */
export function isTelling(name: string): boolean {
  return !LIBRARY.test(name) && tellingWordsOf(name).length > 0;
}
