// The `manages` relation: soft ownership by label or annotation, which the garbage collector ignores.
import type { Propagation } from '@/lib/model/actions/action';
import { CRD } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { type GroupKind, groupOf } from '@/lib/model/objects/ref';
import { releaseOf } from './helm';
import { APPLICATION, ARGO_FINALIZER } from './uses';

export const KUSTOMIZATION = 'Kustomization.kustomize.toolkit.fluxcd.io';
export const HELM_RELEASE = 'HelmRelease.helm.toolkit.fluxcd.io';
/** The innermost first: a Kustomization may apply a HelmRelease, which then installs a controller. */
export const GITOPS_KINDS = [HELM_RELEASE, KUSTOMIZATION, APPLICATION];
const FLUX_FINALIZER = 'finalizers.fluxcd.io';

/** What an object's marks say of its manager. */
export interface Pointer {
  noun: string;
  name?: string;
  groupKind?: GroupKind;
  namespace?: string;
  /** In place of a kind and name: the manager's UID, or its ApplySet id. */
  id?: string;
  /** Which of several Argo CDs made the mark, if they are told apart. */
  installation?: string;
}

/** How a tool deletes what it manages, before it lets go of the manager. */
export interface Pruning {
  /** May hold `*`. */
  finalizer: string;
  /** The manager's kind, where the finalizer is on other kinds too. */
  of?: GroupKind;
  propagation(finalizer: string): Propagation;
  spares(managed: ObjectRecord): boolean;
  /** It keeps its finalizer until they have gone. */
  waits: boolean;
}

export interface Tool {
  name: string;
  read: (record: ObjectRecord) => Pointer | undefined;
  /** The manager is always in the cluster of what it manages. */
  isLocal?: boolean;
  pruning?: Pruning;
}

function fluxPointer(groupKind: GroupKind): Tool['read'] {
  const [noun = '', ...group] = groupKind.split('.');
  const [nameLabel, namespaceLabel] = ['name', 'namespace'].map((key) => `${group.join('.')}/${key}`) as [
    string,
    string,
  ];
  return ({ labels }) =>
    labels[nameLabel] === undefined
      ? undefined
      : { noun, name: labels[nameLabel], namespace: labels[namespaceLabel], groupKind };
}

function argo({ annotations, apiVersion, kind, name }: ObjectRecord): Pointer | undefined {
  const id = annotations['argocd.argoproj.io/tracking-id'];
  const [, application = '', tracked, trackedName] = (id && /^([^:]+):([^:]*):[^/]*\/(.+)$/.exec(id)) ?? [];
  // Operators copy annotations to their children; an id that names another object means nothing here.
  if (trackedName !== name || tracked !== `${groupOf(apiVersion)}/${kind}`) return undefined;
  const [own, namespace] = application.split('_').reverse();
  const installation = annotations['argocd.argoproj.io/installation-id'];
  return { noun: 'Application', name: own, namespace, groupKind: APPLICATION, installation };
}

function helm(record: ObjectRecord): Pointer | undefined {
  const release = releaseOf(record);
  return release
    ? { noun: 'release', ...release }
    : byName('release', record.annotations['meta.helm.sh/release-name']);
}

function olm({ labels }: ObjectRecord): Pointer | undefined {
  const {
    'olm.owner': name,
    'olm.owner.namespace': namespace,
    'olm.owner.kind': noun = 'ClusterServiceVersion',
  } = labels;
  return name ? { noun, name, namespace, groupKind: `${noun}.operators.coreos.com` } : undefined;
}

function operatorSdk({ annotations }: ObjectRecord): Pointer | undefined {
  const [name, namespace] = annotations['operator-sdk/primary-resource']?.split('/').reverse() ?? [];
  const groupKind = annotations['operator-sdk/primary-resource-type'];
  return name ? { noun: groupKind?.split('.', 1)[0] ?? 'object', name, namespace, groupKind } : undefined;
}

function wrangler({ annotations }: ObjectRecord): Pointer | undefined {
  const name = annotations['objectset.rio.cattle.io/owner-name'];
  if (!name) return undefined;
  const [, group, noun = 'object'] =
    /^(?:(.*)\/)?\w+, Kind=(\w+)$/.exec(annotations['objectset.rio.cattle.io/owner-gvk'] ?? '') ?? [];
  return {
    noun,
    name,
    namespace: annotations['objectset.rio.cattle.io/owner-namespace'],
    groupKind: group ? `${noun}.${group}` : noun,
  };
}

function kro({ labels }: ObjectRecord): Pointer | undefined {
  const {
    'kro.run/instance-name': name,
    'kro.run/instance-id': id,
    'kro.run/instance-kind': noun = 'instance',
    'kro.run/instance-group': group,
  } = labels;
  return name ? { noun, name, id, groupKind: group && `${noun}.${group}` } : undefined;
}

function applySet({ labels }: ObjectRecord): Pointer | undefined {
  const id = labels['applyset.kubernetes.io/part-of'];
  return id ? { noun: 'ApplySet', name: id, id } : undefined;
}

function byName(noun: string, name: string | undefined): Pointer | undefined {
  return name ? { noun, name } : undefined;
}

export function isKeptByHelm({ annotations }: ObjectRecord): boolean {
  return annotations['helm.sh/resource-policy'] === 'keep';
}

const inBackground = (): Propagation => 'Background';

export const HELM: Tool = { name: 'Helm', read: helm };

export const TOOLS: readonly Tool[] = [
  HELM,
  {
    name: 'Argo CD',
    read: argo,
    // `shouldBeDeleted` and `finalizeApplicationDeletion` in controller/appcontroller.go.
    pruning: {
      finalizer: `${ARGO_FINALIZER}*`,
      of: APPLICATION,
      propagation: (finalizer) => (finalizer.endsWith('/background') ? 'Background' : 'Foreground'),
      spares: (managed) =>
        managed.groupKind === CRD ||
        isKeptByHelm(managed) ||
        /\bDelete=false\b/.test(managed.annotations['argocd.argoproj.io/sync-options'] ?? ''),
      waits: true,
    },
  },
  {
    name: 'Flux',
    read: fluxPointer(KUSTOMIZATION),
    // `finalize` in kustomize-controller's internal/controller/kustomization_controller.go.
    pruning: {
      finalizer: FLUX_FINALIZER,
      of: KUSTOMIZATION,
      propagation: inBackground,
      spares: ({ labels, annotations }) =>
        ['prune', 'reconcile'].some((key) =>
          [labels, annotations].some((marks) => marks[`kustomize.toolkit.fluxcd.io/${key}`] === 'disabled'),
        ),
      waits: false,
    },
  },
  {
    name: 'Flux',
    read: fluxPointer(HELM_RELEASE),
    pruning: {
      finalizer: FLUX_FINALIZER,
      of: HELM_RELEASE,
      propagation: inBackground,
      spares: (managed) =>
        isKeptByHelm(managed) ||
        (managed.groupKind === CRD && !managed.annotations['meta.helm.sh/release-name']),
      waits: true,
    },
  },
  { name: 'kubectl apply', read: applySet, isLocal: true },
  {
    name: 'kro',
    read: kro,
    isLocal: true,
    pruning: { finalizer: 'kro.run/finalizer', propagation: inBackground, spares: () => false, waits: true },
  },
  {
    name: 'OLM',
    read: olm,
    isLocal: true,
    pruning: {
      finalizer: 'operators.coreos.com/csv-cleanup',
      propagation: inBackground,
      spares: ({ kind }) => !/^ClusterRole|WebhookConfiguration$/.test(kind),
      waits: false,
    },
  },
  { name: 'Operator SDK', read: operatorSdk, isLocal: true },
  { name: 'Rancher', read: wrangler },
  {
    name: 'Crossplane',
    read: ({ labels }) => {
      const { 'crossplane.io/claim-name': name, 'crossplane.io/claim-namespace': namespace } = labels;
      return name ? { noun: 'claim', name, namespace } : undefined;
    },
  },
  {
    name: 'Cluster API',
    read: ({ annotations }) => byName('Machine', annotations['cluster.x-k8s.io/machine']),
  },
];

/** What a manager is looked up by. */
export function managerKeyOf({ id, groupKind, name }: Omit<Pointer, 'noun'>): string | undefined {
  return id ?? (groupKind && `${groupKind} ${name ?? ''}`);
}
