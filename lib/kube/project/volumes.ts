import type { ClaimFacts, VolumeFacts } from '@/lib/model/objects/facts';
import { fields, isJson, type Json, text } from '@/lib/kube/connect/json';
import { serviceNameOf, word } from './parts';

/** The sources that a CSI driver serves, by itself or through migration. */
const CSI_SOURCES = [
  'csi',
  'awsElasticBlockStore',
  'azureDisk',
  'azureFile',
  'cinder',
  'gcePersistentDisk',
  'portworxVolume',
  'vsphereVolume',
];

function distinct(...values: unknown[]): string[] {
  return [...new Set(values.flatMap((value) => word(value) ?? []))];
}

export function claimFacts({ spec, status }: Json): ClaimFacts {
  return {
    type: 'claim',
    phase: word(fields(status).phase),
    storageClass: word(fields(spec).storageClassName),
    volumeName: text(fields(spec).volumeName),
    size: word(fields(status, 'capacity').storage) ?? word(fields(spec, 'resources', 'requests').storage),
    attributesClasses: distinct(
      fields(spec).volumeAttributesClassName,
      fields(status).currentVolumeAttributesClassName,
      fields(status, 'modifyVolumeStatus').targetVolumeAttributesClassName,
    ),
  };
}

/** Follows `findDeletablePlugin` of the volume controller. Its host path plugin deletes only under `/tmp`. */
function deleterOf({ metadata, spec }: Json): VolumeFacts['deleter'] {
  const provisioner = text(fields(metadata, 'annotations')['pv.kubernetes.io/provisioned-by']);
  const isExternal = provisioner !== undefined && !provisioner.startsWith('kubernetes.io/');
  if (isExternal || CSI_SOURCES.some((source) => isJson(fields(spec)[source]))) return 'provisioner';
  return /\/tmp\/./.test(text(fields(spec, 'hostPath').path) ?? '') ? 'kubernetes' : 'nobody';
}

export function volumeFacts(volume: Json): VolumeFacts {
  const { claimRef, persistentVolumeReclaimPolicy, volumeAttributesClassName, capacity } = fields(
    volume.spec,
  );
  const claim = serviceNameOf(claimRef);
  return {
    type: 'volume',
    phase: word(fields(volume.status).phase),
    claim: claim && { ...claim, uid: text(fields(claimRef).uid) },
    reclaimPolicy: word(persistentVolumeReclaimPolicy),
    size: word(fields(capacity).storage),
    driver: word(fields(volume.spec, 'csi').driver),
    deleter: deleterOf(volume),
    attributesClasses: distinct(volumeAttributesClassName),
  };
}
