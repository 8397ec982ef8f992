import { type Link, type Links, MANAGES_LINK } from '@/lib/model/relations/links';
import { HELM_RELEASE, KUSTOMIZATION } from '@/lib/model/relations/manages';
import { type GroupKind, groupKindOf } from '@/lib/model/objects/ref';
import { APPLICATION, SNAPSHOT_CONTENT, type Use, usesFrom } from '@/lib/model/relations/uses';
import { fields, isJson, items, type Json, text } from '@/lib/kube/connect/json';
import { valuesAt, word } from './parts';

const IN_CLUSTER = /^(in-cluster|https:\/\/kubernetes\.default\.svc(\.cluster\.local)?(:443)?\/?)$/;

function linksOf(object: Json, { id, path, to, unless: [condition, ...ends] = [''] }: Use): Link[] {
  if (valuesAt(object, condition).some((value) => ends.includes(text(value) ?? ''))) return [];
  return valuesAt(object, path).flatMap((value) => {
    const { kind, apiVersion, namespace, resourceRef } = fields(value);
    const name = text(isJson(value) ? fields(resourceRef ?? value).name : value);
    const [ownKind, ownVersion] = [text(kind), text(apiVersion)];
    if (!name || (to && ownKind && to.split('.')[0] !== ownKind)) return [];
    const groupKind = to ?? (ownKind && ownVersion && groupKindOf({ kind: ownKind, apiVersion: ownVersion }));
    return { relation: id, groupKind, namespace: word(namespace), name };
  });
}

/** An Application lists what it manages, which its older way of marking, a common label, does not prove. */
function applicationLinks({ spec, status }: Json): Links {
  const { server, name } = fields(spec, 'destination');
  if (!IN_CLUSTER.test(text(server) ?? text(name) ?? 'in-cluster')) return { named: [], keepsManaged: true };
  const named = items(fields(status).resources).map(({ group, kind, namespace, name: own }) => ({
    relation: MANAGES_LINK,
    groupKind: word([text(kind), text(group)].filter(Boolean).join('.')),
    namespace: word(namespace),
    name: text(own) ?? '',
  }));
  return { named };
}

/** `finalizerShouldDeleteResources` in kustomize-controller. A HelmRelease always uninstalls, unless it is suspended. */
function fluxLinks({ spec }: Json, prunesAlways: boolean): Links {
  const { suspend, kubeConfig, prune = prunesAlways, deletionPolicy = 'MirrorPrune' } = fields(spec);
  const prunes = deletionPolicy === 'MirrorPrune' ? prune === true : deletionPolicy !== 'Orphan';
  return { named: [], keepsManaged: suspend === true || isJson(kubeConfig) || !prunes || undefined };
}

const OWN_LINKS = new Map<GroupKind, (object: Json) => Links>([
  [APPLICATION, applicationLinks],
  [KUSTOMIZATION, (object) => fluxLinks(object, false)],
  [HELM_RELEASE, (object) => fluxLinks(object, true)],
  [SNAPSHOT_CONTENT, ({ spec }) => ({ named: [], driver: word(fields(spec).driver) })],
]);

export function hasLinks(groupKind: GroupKind): boolean {
  return OWN_LINKS.has(groupKind) || usesFrom(groupKind).length > 0;
}

export function projectLinks(object: Json, groupKind: GroupKind): Links | undefined {
  if (!hasLinks(groupKind) || object.kind === 'PartialObjectMetadata') return undefined;
  const own = OWN_LINKS.get(groupKind)?.(object);
  const named = [...(own?.named ?? []), ...usesFrom(groupKind).flatMap((use) => linksOf(object, use))];
  return (own ?? named[0]) && { ...own, named };
}
