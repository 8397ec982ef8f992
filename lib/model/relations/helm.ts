import { holdsValues } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';

export interface HelmRelease {
  name: string;
  namespace: string;
}

/** The release that installed an object. Its hooks, and the CRDs in its `crds` folder, bear no mark. */
export function releaseOf({ annotations }: ObjectRecord): HelmRelease | undefined {
  const { 'meta.helm.sh/release-name': name, 'meta.helm.sh/release-namespace': namespace } = annotations;
  return name && namespace ? { name, namespace } : undefined;
}

/** The release of which a Secret or ConfigMap holds a revision: `newSecretsObject` in Helm's pkg/storage/driver. */
export function releaseRecordedBy(
  record: Pick<ObjectRecord, 'apiVersion' | 'kind' | 'namespace' | 'labels'>,
): HelmRelease | undefined {
  const { labels, namespace = '' } = record;
  return labels.owner === 'helm' && labels.name && holdsValues(record)
    ? { name: labels.name, namespace }
    : undefined;
}

export function releaseKey({ namespace, name }: HelmRelease): string {
  return `${namespace}/${name}`;
}

/** Of the records of one release, that of the highest revision. */
export function latestRecord(records: readonly ObjectRecord[]): ObjectRecord | undefined {
  return records.toSorted((a, b) => Number(b.labels.version ?? 0) - Number(a.labels.version ?? 0))[0];
}
