import { fields, type Json } from '@/lib/kube/connect/json';
import type { Manifest } from '@/lib/model/actions/manifest';
import { isKeptAnnotation } from '@/lib/model/objects/annotations';
import { holdsValues, type KindInfo } from '@/lib/model/objects/kinds';

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** An object as it may be shown or stored. Any annotation of a Secret or ConfigMap could hold its values. */
export function manifestOf(object: Json, { apiVersion, kind }: KindInfo): Manifest {
  const isMetadataOnly = holdsValues({ apiVersion, kind });
  const annotations = Object.entries(fields(object, 'metadata', 'annotations')).filter(([key, value]) =>
    isMetadataOnly ? isKeptAnnotation(key, String(value)) : key !== LAST_APPLIED,
  );
  const metadata = {
    ...fields(object, 'metadata'),
    annotations: annotations.length > 0 ? Object.fromEntries(annotations) : undefined,
    managedFields: undefined,
  };
  return isMetadataOnly
    ? { apiVersion, kind, metadata }
    : { ...{ apiVersion, kind, metadata }, ...object, metadata };
}
