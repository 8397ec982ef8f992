// What a Pod's spec names: `VisitPodSecretNames` and `VisitPodConfigmapNames` in pkg/api/v1/pod, and its claims.
import { CLAIM, CONFIG_MAP, SECRET } from '@/lib/model/objects/kinds';
import type { GroupKind } from '@/lib/model/objects/ref';

export interface PodUse {
  /** Completes "<user> … <used>". It is stored in dumps. */
  relation: string;
  to: GroupKind;
  /** From the Pod's spec, through lists, to a name. */
  paths: string[];
}

export const MOUNTS = 'mounts';
export const RUNS_AS = 'runs as';

const PLUGINS_WITH_SECRETS = ['cephfs', 'cinder', 'flexVolume', 'iscsi', 'rbd', 'scaleIO', 'storageos'];

function inContainers(...paths: string[]): string[] {
  return ['initContainers', 'containers', 'ephemeralContainers'].flatMap((list) =>
    paths.map((path) => `${list}.${path}`),
  );
}

export const POD_USES: readonly PodUse[] = [
  {
    relation: MOUNTS,
    to: SECRET,
    paths: [
      'volumes.secret.secretName',
      'volumes.projected.sources.secret.name',
      'volumes.azureFile.secretName',
      'volumes.csi.nodePublishSecretRef.name',
      ...PLUGINS_WITH_SECRETS.map((plugin) => `volumes.${plugin}.secretRef.name`),
    ],
  },
  {
    relation: MOUNTS,
    to: CONFIG_MAP,
    paths: ['volumes.configMap.name', 'volumes.projected.sources.configMap.name'],
  },
  { relation: MOUNTS, to: CLAIM, paths: ['volumes.persistentVolumeClaim.claimName'] },
  {
    relation: 'reads',
    to: SECRET,
    paths: inContainers('envFrom.secretRef.name', 'env.valueFrom.secretKeyRef.name'),
  },
  {
    relation: 'reads',
    to: CONFIG_MAP,
    paths: inContainers('envFrom.configMapRef.name', 'env.valueFrom.configMapKeyRef.name'),
  },
  { relation: 'pulls with', to: SECRET, paths: ['imagePullSecrets.name'] },
];
