import { clsx } from 'clsx';
import {
  Box,
  Boxes,
  BrickWall,
  Cable,
  Clock,
  Copy,
  Cylinder,
  Database,
  FileCode,
  FileText,
  Folder,
  Gauge,
  GitBranch,
  Globe,
  HardDrive,
  History,
  KeyRound,
  Layers,
  Link2,
  type LucideIcon,
  Network,
  Package,
  Play,
  Plug,
  Puzzle,
  Scale,
  Server,
  Shapes,
  Shield,
  ShieldCheck,
  Timer,
  UserRound,
  Waypoints,
  Webhook,
} from 'lucide-react';
import { createElement, type ReactNode } from 'react';

const KINDS_BY_ICON: [LucideIcon, string][] = [
  [Box, 'Pod PodTemplate'],
  [Layers, 'Deployment'],
  [Copy, 'ReplicaSet ReplicationController'],
  [Database, 'StatefulSet'],
  [Boxes, 'DaemonSet'],
  [Play, 'Job'],
  [Clock, 'CronJob'],
  [History, 'ControllerRevision'],
  [Network, 'Service'],
  [Cable, 'Endpoints EndpointSlice IPAddress ServiceCIDR'],
  [Globe, 'Ingress Gateway'],
  [Waypoints, 'HTTPRoute GRPCRoute'],
  [BrickWall, 'NetworkPolicy'],
  [FileText, 'ConfigMap'],
  [KeyRound, 'Secret'],
  [HardDrive, 'PersistentVolumeClaim ResourceClaim'],
  [Cylinder, 'PersistentVolume VolumeSnapshot VolumeSnapshotContent'],
  [Plug, 'APIService CSIDriver CSINode VolumeAttachment'],
  [Shapes, 'StorageClass IngressClass GatewayClass PriorityClass RuntimeClass VolumeAttributesClass'],
  [UserRound, 'ServiceAccount'],
  [Shield, 'Role ClusterRole'],
  [Link2, 'RoleBinding ClusterRoleBinding'],
  [ShieldCheck, 'PodDisruptionBudget ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding Certificate'],
  [Gauge, 'HorizontalPodAutoscaler FlowSchema PriorityLevelConfiguration'],
  [Scale, 'ResourceQuota LimitRange'],
  [Timer, 'Lease'],
  [Folder, 'Namespace'],
  [Server, 'Node'],
  [FileCode, 'CustomResourceDefinition'],
  [Webhook, 'MutatingWebhookConfiguration ValidatingWebhookConfiguration'],
  [GitBranch, 'Application Kustomization'],
  [Package, 'HelmRelease release'],
];
const ICONS = new Map(KINDS_BY_ICON.flatMap(([icon, kinds]) => kinds.split(' ').map((kind) => [kind, icon])));

/** A kind that has none of its own gets that of a custom resource. */
export function KindIcon({ kind, className }: { kind: string; className?: string }): ReactNode {
  return createElement(ICONS.get(kind) ?? Puzzle, { className, 'aria-hidden': true });
}

interface KindMarkProps {
  kind: string;
  small?: boolean;
  failing?: boolean;
  /** In place of the kind's icon. */
  children?: ReactNode;
}

/** A decoration beside a kind's name. */
export function KindMark({ kind, small, failing, children }: KindMarkProps): ReactNode {
  return (
    <span
      aria-hidden
      className={clsx(
        'grid shrink-0 place-items-center',
        small ? 'size-7 rounded-md' : 'size-[34px] rounded-lg',
        failing ? 'bg-bad-soft text-bad' : 'bg-soft text-body',
      )}
    >
      {children ?? <KindIcon kind={kind} className={small ? 'size-4' : 'size-[18px]'} />}
    </span>
  );
}
