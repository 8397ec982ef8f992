import {
  type BindingFacts,
  type Condition,
  type Facts,
  type FactsByKind,
  isOnDemand,
  type NodeFacts,
  OUT_OF_SERVICE,
  type RoleFacts,
  type ServiceFacts,
  type WebhookConfigurationFacts,
} from '@/lib/model/objects/facts';
import { isCustomKind } from '@/lib/model/objects/kinds';
import type { GroupKind } from '@/lib/model/objects/ref';
import { count, fields, isJson, items, type Json, text, texts, time } from '@/lib/kube/connect/json';
import { conditionNamed, conditionsOf, selectorOf, serviceNameOf, word, words } from './parts';
import { statusFacts } from './status';
import { claimFacts, volumeFacts } from './volumes';
import {
  cronJobFacts,
  deploymentFacts,
  daemonSetFacts,
  jobFacts,
  podFacts,
  replicatedFacts,
  replicationControllerFacts,
  statefulSetFacts,
} from './workloads';

function trueConditions(object: Json): Condition[] {
  return conditionsOf(object).filter(({ status }) => status === 'True');
}

function nodeFacts(node: Json): NodeFacts {
  const isOutOfService = items(fields(node.spec).taints).some(({ key }) => key === OUT_OF_SERVICE);
  return {
    type: 'node',
    ready: conditionNamed(node, 'Ready')?.status,
    outOfService: isOutOfService || undefined,
  };
}

function serviceFacts({ spec }: Json): ServiceFacts {
  const { type, selector, clusterIPs } = fields(spec);
  const addresses = texts(clusterIPs).filter((address) => address !== 'None');
  return {
    type: 'service',
    external: type === 'ExternalName',
    selector: Object.keys(fields(selector)).length > 0 ? selectorOf({ matchLabels: selector }) : undefined,
    clusterIPs: addresses.length > 0 ? addresses : undefined,
  };
}

function roleFacts({ rules }: Json): RoleFacts {
  return {
    type: 'role',
    rules: items(rules)
      .filter((rule) => Array.isArray(rule.resources))
      .map(({ apiGroups, resources, verbs, resourceNames }) => ({
        apiGroups: words(apiGroups),
        resources: words(resources),
        verbs: words(verbs),
        resourceNames: words(resourceNames).length > 0 ? words(resourceNames) : undefined,
      })),
  };
}

function bindingFacts({ roleRef, subjects, metadata }: Json): BindingFacts {
  return {
    type: 'binding',
    role: { kind: word(fields(roleRef).kind) ?? '', name: word(fields(roleRef).name) ?? '' },
    subjects: items(subjects).map(({ kind, name, namespace }) => ({
      kind: word(kind) ?? '',
      name: word(name) ?? '',
      // A RoleBinding's ServiceAccount is in the binding's own namespace unless it names another.
      namespace:
        kind === 'ServiceAccount' ? (word(namespace) ?? word(fields(metadata).namespace)) : undefined,
    })),
  };
}

function webhookConfigurationFacts({ webhooks }: Json): WebhookConfigurationFacts {
  return {
    type: 'webhook-configuration',
    webhooks: items(webhooks).map((webhook) => ({
      name: text(webhook.name) ?? '',
      failsClosed: webhook.failurePolicy !== 'Ignore',
      service: serviceNameOf(fields(webhook.clientConfig).service),
      rules: items(webhook.rules).map(({ apiGroups, apiVersions, resources, operations, scope }) => ({
        apiGroups: words(apiGroups),
        apiVersions: words(apiVersions),
        resources: words(resources),
        operations: words(operations),
        scope: word(scope),
      })),
      matchPolicy: word(webhook.matchPolicy) ?? 'Equivalent',
      namespaceSelector: selectorOf(webhook.namespaceSelector),
      objectSelector: selectorOf(webhook.objectSelector),
      conditional: items(webhook.matchConditions).length > 0,
    })),
  };
}

const PROJECTIONS: { [Kind in keyof FactsByKind]: (object: Json) => FactsByKind[Kind] } = {
  Namespace: (object) => ({
    type: 'namespace',
    specFinalizers: words(fields(object.spec).finalizers),
    conditions: trueConditions(object),
  }),
  Node: nodeFacts,
  Pod: podFacts,
  PersistentVolumeClaim: claimFacts,
  PersistentVolume: volumeFacts,
  Service: serviceFacts,
  ReplicationController: replicationControllerFacts,
  'Deployment.apps': deploymentFacts,
  'StatefulSet.apps': statefulSetFacts,
  'DaemonSet.apps': daemonSetFacts,
  'ReplicaSet.apps': replicatedFacts,
  'Job.batch': jobFacts,
  'CronJob.batch': cronJobFacts,
  'VolumeAttachment.storage.k8s.io': ({ spec, status }) => ({
    type: 'attachment',
    volumeName: text(fields(spec, 'source').persistentVolumeName),
    nodeName: word(fields(spec).nodeName) ?? '',
    driver: word(fields(spec).attacher),
    detachError: text(fields(status, 'detachError').message),
  }),
  'CSINode.storage.k8s.io': ({ spec }) => ({
    type: 'csi-node',
    drivers: items(fields(spec).drivers).flatMap(({ name }) => word(name) ?? []),
  }),
  'Lease.coordination.k8s.io': ({ spec }) => ({
    type: 'lease',
    holder: text(fields(spec).holderIdentity),
    renewedAt: time(fields(spec).renewTime) ?? time(fields(spec).acquireTime),
    durationSeconds: count(fields(spec).leaseDurationSeconds),
  }),
  'Role.rbac.authorization.k8s.io': roleFacts,
  'ClusterRole.rbac.authorization.k8s.io': roleFacts,
  'RoleBinding.rbac.authorization.k8s.io': bindingFacts,
  'ClusterRoleBinding.rbac.authorization.k8s.io': bindingFacts,
  'EndpointSlice.discovery.k8s.io': ({ endpoints }) => ({
    type: 'endpoint-slice',
    // An endpoint that does not say whether it is ready is taken to be.
    readyEndpoints: items(endpoints).filter(({ conditions }) => fields(conditions).ready !== false).length,
  }),
  'APIService.apiregistration.k8s.io': (object) => ({
    type: 'api-service',
    service: serviceNameOf(fields(object.spec).service),
    available: conditionNamed(object, 'Available'),
  }),
  'CustomResourceDefinition.apiextensions.k8s.io': (object) => {
    const conversion = fields(object.spec, 'conversion');
    const versions = items(fields(object.spec).versions);
    const storedVersions = words(fields(object.status).storedVersions);
    const service = serviceNameOf(fields(conversion, 'webhook', 'clientConfig').service);
    return {
      type: 'crd',
      group: word(fields(object.spec).group) ?? '',
      kind: word(fields(object.spec, 'names').kind) ?? '',
      conversion: conversion.strategy === 'Webhook' ? { service } : undefined,
      storedVersions: storedVersions.length > 0 ? storedVersions : undefined,
      isUnserved: (versions.length > 0 && versions.every(({ served }) => served === false)) || undefined,
      conditions: trueConditions(object),
    };
  },
  'ValidatingWebhookConfiguration.admissionregistration.k8s.io': webhookConfigurationFacts,
  'MutatingWebhookConfiguration.admissionregistration.k8s.io': webhookConfigurationFacts,
};

const PROJECTION_BY_KIND = new Map<GroupKind, (object: Json) => Facts>(Object.entries(PROJECTIONS));
/** These have no spec, and may rightly have nothing but metadata: a role without rules. */
const MAY_BE_BARE = /^(Role|ClusterRole|EndpointSlice|\w+WebhookConfiguration)\./;

/** Whether a kind's facts come with its watch. */
export function isWatchedWhole(groupKind: GroupKind): boolean {
  return PROJECTION_BY_KIND.has(groupKind) && !isOnDemand(groupKind);
}

/** Nothing for an object that came as metadata only, since its spec is unseen and not empty. */
export function projectFacts(object: Json, groupKind: GroupKind): Facts | undefined {
  const projection = PROJECTION_BY_KIND.get(groupKind);
  if (object.kind === 'PartialObjectMetadata') return undefined;
  if (!projection) return isCustomKind(groupKind) ? statusFacts(object) : undefined;
  const isWhole = isJson(object.spec ?? object.status ?? object.roleRef) || MAY_BE_BARE.test(groupKind);
  return isWhole ? projection(object) : undefined;
}
