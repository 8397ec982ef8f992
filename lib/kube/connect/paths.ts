import type { KindInfo } from '@/lib/model/objects/kinds';

type Resource = Pick<KindInfo, 'apiVersion' | 'plural' | 'namespaced'>;

/** An empty name, or one of dots, would turn a request for one object into one for its whole collection. */
function segment(name: string | undefined): string {
  if (!name || /^\.\.?$/.test(name)) throw new Error(`"${name ?? ''}" is not a valid Kubernetes name.`);
  return encodeURIComponent(name);
}

export function versionPath(apiVersion: string): string {
  return `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion.split('/').map(segment).join('/')}`;
}

/** Without a namespace, the objects of all namespaces. */
export function collectionPath(kind: Resource, namespace?: string): string {
  const scope = kind.namespaced && namespace !== undefined ? `/namespaces/${segment(namespace)}` : '';
  return `${versionPath(kind.apiVersion)}${scope}/${segment(kind.plural)}`;
}

export function objectPath(kind: Resource, object: { namespace?: string; name: string }): string {
  return `${collectionPath(kind, object.namespace ?? '')}/${segment(object.name)}`;
}

/** Secrets and ConfigMaps, of which only metadata is ever asked for. */
export function holdsValues(path: string): boolean {
  return /^\/api\/v1\/(namespaces\/[^/]+\/)?(secrets|configmaps)(\/|\?|$)/.test(path);
}
