import type { GraphView } from '@/lib/graph/view';
import type { Detail } from '@/lib/model/detail';
import type { ObjectRecord } from '@/lib/model/record';
import { type GroupKind, groupOf, refOf } from '@/lib/model/ref';
import { code, say } from '@/lib/model/sentence';

/** What a tool's labels or annotations point to. */
interface Pointer {
  noun: string;
  name: string | undefined;
  groupKind?: GroupKind;
  namespace?: string;
  parent?: ObjectRecord;
}

type Reader = (record: ObjectRecord, graph: GraphView) => Pointer | undefined;

function flux(group: string, kind: string): Reader {
  return ({ labels }) => ({
    noun: kind,
    name: labels[`${group}/name`],
    namespace: labels[`${group}/namespace`],
    groupKind: `${kind}.${group}`,
  });
}

function argo({ annotations, apiVersion, kind, name }: ObjectRecord, graph: GraphView): Pointer | undefined {
  const [, application = '', tracked, trackedName] =
    /^([^:]+):([^:]*):[^/]*\/(.+)$/.exec(annotations['argocd.argoproj.io/tracking-id'] ?? '') ?? [];
  // Operators copy annotations to their children; an id that names another object means nothing here.
  if (tracked !== `${groupOf(apiVersion)}/${kind}` || trackedName !== name) return undefined;
  const [own, namespace] = application.split('_').reverse();
  const parent = graph.ofKind('Application.argoproj.io', namespace).find((other) => other.name === own);
  return { noun: 'Application', name: own, parent };
}

function helm({ annotations }: ObjectRecord): Pointer {
  return { noun: 'release', name: annotations['meta.helm.sh/release-name'] };
}

function applySet({ labels }: ObjectRecord, graph: GraphView): Pointer {
  const id = labels['applyset.kubernetes.io/part-of'];
  return { noun: 'ApplySet', name: id, parent: id ? graph.indexed('applySets', id)[0] : undefined };
}

function kro({ labels }: ObjectRecord, graph: GraphView): Pointer {
  return {
    noun: labels['kro.run/instance-kind'] ?? 'instance',
    name: labels['kro.run/instance-name'],
    parent: graph.object(labels['kro.run/instance-id'] ?? ''),
  };
}

function olm({ labels }: ObjectRecord): Pointer {
  const noun = labels['olm.owner.kind'] ?? 'ClusterServiceVersion';
  return {
    noun,
    name: labels['olm.owner'],
    namespace: labels['olm.owner.namespace'],
    groupKind: `${noun}.operators.coreos.com`,
  };
}

function operatorSdk({ annotations }: ObjectRecord): Pointer {
  const [name, namespace] = annotations['operator-sdk/primary-resource']?.split('/').reverse() ?? [];
  const groupKind = annotations['operator-sdk/primary-resource-type'];
  return { noun: groupKind?.split('.', 1)[0] ?? 'object', name, namespace, groupKind };
}

function wrangler({ annotations }: ObjectRecord): Pointer {
  const [, group, kind = 'object'] =
    /^(?:(.*)\/)?\w+, Kind=(\w+)$/.exec(annotations['objectset.rio.cattle.io/owner-gvk'] ?? '') ?? [];
  return {
    noun: kind,
    name: annotations['objectset.rio.cattle.io/owner-name'],
    namespace: annotations['objectset.rio.cattle.io/owner-namespace'],
    groupKind: group ? `${kind}.${group}` : kind,
  };
}

const TOOLS: [tool: string, read: Reader][] = [
  ['Helm', helm],
  ['Argo CD', argo],
  ['Flux', flux('kustomize.toolkit.fluxcd.io', 'Kustomization')],
  ['Flux', flux('helm.toolkit.fluxcd.io', 'HelmRelease')],
  ['kubectl apply', applySet],
  ['kro', kro],
  ['OLM', olm],
  ['Operator SDK', operatorSdk],
  ['Rancher', wrangler],
  ['Crossplane', ({ labels }) => ({ noun: 'claim', name: labels['crossplane.io/claim-name'] })],
  ['Cluster API', ({ annotations }) => ({ noun: 'Machine', name: annotations['cluster.x-k8s.io/machine'] })],
];

/** Soft ownership. A parent that is not found is no trouble: it may well live in another cluster. */
export function managersOf(graph: GraphView, record: ObjectRecord): Detail['managedBy'] {
  return TOOLS.flatMap(([tool, read]) => {
    const { noun = '', name, groupKind, namespace, parent: found } = read(record, graph) ?? {};
    if (!name) return [];
    const parent = found ?? (groupKind ? graph.named(groupKind, namespace, name) : undefined);
    return [
      {
        tool,
        parent: parent && refOf(parent),
        ...(parent ? say`${parent}` : say`${noun} ${code(name, record)}`),
      },
    ];
  });
}
