import type { ReactNode } from 'react';
import { useEndpoint } from '@/components/data/api';
import { useWorkspace } from '@/components/data/workspace-context';
import { Pending } from '@/components/ui/pending';
import { Yaml } from '@/components/ui/yaml';
import { manifestEndpoint } from '@/lib/model/api/manifests';
import type { Detail } from '@/lib/model/diagnosis/detail';
import { holdsValues } from '@/lib/model/objects/kinds';

/** Spec and status can change with no word on the stream. */
const POLL_MS = 15_000;

function unlessEmpty<Value extends object>(value: Value): Value | undefined {
  return Object.keys(value).length > 0 ? value : undefined;
}

function keptMetadata({ object, createdAt, labels, owners, finalizers }: Detail): object {
  const { apiVersion, kind, name, namespace, uid } = object;
  const ownerReferences = owners.map((owner) => ({
    ...{ apiVersion: owner.apiVersion, kind: owner.kind, name: owner.name, uid: owner.uid },
    ...{ controller: owner.controller, blockOwnerDeletion: owner.blockOwnerDeletion },
  }));
  return {
    apiVersion,
    kind,
    metadata: {
      ...{ name, namespace, uid, creationTimestamp: createdAt },
      labels: unlessEmpty(labels),
      ownerReferences: unlessEmpty(ownerReferences),
      finalizers: unlessEmpty(finalizers.map((finalizer) => finalizer.name)),
    },
  };
}

export function YamlPanel({ detail }: { detail: Detail }): ReactNode {
  const { cluster, mode } = useWorkspace();
  const { object } = detail;
  const isLive = mode === 'live';
  const query = useEndpoint(
    manifestEndpoint,
    { params: { name: cluster, uid: object.uid } },
    { enabled: isLive, refreshOn: ['focus'], refetchInterval: POLL_MS, gcTime: 0 },
  );
  const manifest = isLive ? !query.error && query.data?.manifest : keptMetadata(detail);
  if (!manifest) return <Pending query={query} what="the manifest" />;
  return (
    <div className="space-y-2">
      {!isLive && <p className="text-muted">Only this much of its metadata was kept.</p>}
      {isLive && holdsValues(object) && (
        <p className="text-muted">
          Metadata only. A {object.kind}’s values are never fetched, and annotations that could hold them are
          left out.
        </p>
      )}
      <Yaml manifest={manifest} />
    </div>
  );
}
