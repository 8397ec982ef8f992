import type { HolderGroup } from '@/lib/graph/holder-groups';
import { tellingWordsOf } from '@/lib/model/controllers/names';
import { isKubernetesGroup } from '@/lib/model/objects/kinds';
import { apiGroupOf } from '@/lib/model/objects/ref';

const KUBERNETES_DOMAIN = /(^|\.)(x-k8s|k8s|kubernetes)\.io$/;

/** `example.com` of `example.com/cleanup`; a name without a slash is a domain as a whole. */
export function domainOf(finalizer: string): string {
  return finalizer.split('/', 1)[0] ?? finalizer;
}

/** Nothing if that is a bare top-level domain, or shared by all of Kubernetes. */
export function parentOf(domain: string): string | undefined {
  const parent = domain.slice(domain.indexOf('.') + 1);
  return parent.includes('.') && parent.replace(KUBERNETES_DOMAIN, '') !== '' ? parent : undefined;
}

/** Whether the finalizer is named after this API group: `db.example.com/x`, or `finalizer.db.example.com`. */
export function isNamedAfter(finalizer: string, apiGroup: string): boolean {
  const [domain = '', group = ''] = [domainOf(finalizer), apiGroup].map((name) =>
    name.replace(/\.kubernetes\.io$/, '.k8s.io'),
  );
  if (!group.includes('.')) return false;
  return domain === group || domain.endsWith(`.${group}`) || group.endsWith(`.${domain}`);
}

/** `acme` of `db.acme.com/x` and of `acme.x-k8s.io/x`, and `aws` of `ingress.k8s.aws/x`. */
export function projectOf(finalizer: string): string {
  const labels = domainOf(finalizer).replace(KUBERNETES_DOMAIN, '.io').split('.');
  const registered = labels.at(-2);
  return (registered === 'k8s' || registered === undefined ? labels.at(-1) : registered) ?? '';
}

/** How many of a finalizer's telling words are in these names. `controlplane` is in `control-plane`. */
export function likenessOf(finalizer: string, names: readonly string[]): number {
  const own = names.map(tellingWordsOf);
  const joined = names.map((name) => name.replace(/[^a-z0-9]/g, '')).join(' ');
  return [...new Set(tellingWordsOf(domainOf(finalizer).replace(/\.\w+$/, '')))].filter(
    (word) => own.some((words) => words.includes(word)) || (word.length > 7 && joined.includes(word)),
  ).length;
}

/** The words after which the controller of a finalizer may be named: its own, and the first of a custom API group. */
export function wordsAbout({ finalizer, groupKind }: HolderGroup): string[] {
  const apiGroup = apiGroupOf(groupKind);
  return tellingWordsOf(
    `${finalizer} ${isKubernetesGroup(apiGroup) ? '' : (apiGroup.split('.', 1)[0] ?? '')}`,
  );
}
