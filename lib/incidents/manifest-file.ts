import { stringify } from 'yaml';
import type { Manifest } from '@/lib/model/actions/manifest';
import { holdsValues } from '@/lib/model/objects/kinds';
import { groupKindOf } from '@/lib/model/objects/ref';
import { INVISIBLE } from '@/lib/model/text/invisible';
import { counted } from '@/lib/model/text/sentence';
import type { StoredManifest } from '@/lib/storage/manifest-store';

type Path = readonly string[];

/** What ties a manifest to the object that has gone, and would get a new one refused, collected or stuck. */
const OF_ANY_KIND: readonly Path[] = [
  ['status'],
  ...[
    'uid',
    'resourceVersion',
    'generation',
    'creationTimestamp',
    'deletionTimestamp',
    'deletionGracePeriodSeconds',
    'ownerReferences',
    'finalizers',
  ].map((field) => ['metadata', field]),
];
const JOB_UID_LABELS = ['controller-uid', 'batch.kubernetes.io/controller-uid'];
const BY_KIND: Record<string, readonly Path[]> = {
  Namespace: [['spec', 'finalizers']],
  PersistentVolume: ['uid', 'resourceVersion'].map((field) => ['spec', 'claimRef', field]),
  PersistentVolumeClaim: ['bind-completed', 'bound-by-controller'].map((name) => [
    'metadata',
    'annotations',
    `pv.kubernetes.io/${name}`,
  ]),
  'Job.batch': [
    ['spec', 'selector'],
    ...JOB_UID_LABELS.flatMap((label) => [
      ['metadata', 'labels', label],
      ['spec', 'template', 'metadata', 'labels', label],
    ]),
  ],
};

function without(value: unknown, [key = '', ...rest]: Path): unknown {
  if (typeof value !== 'object' || value === null || !(key in value)) return value;
  return { ...value, [key]: rest.length > 0 ? without((value as Manifest)[key], rest) : undefined };
}

function commented(text: string): string {
  return text.replace(/^(?=.)/gm, '# ');
}

/** kubectl reads YAML 1.1, in which `no` and `on` are booleans unless they are quoted. */
function yamlOf(manifest: unknown): string {
  return stringify(manifest, { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false });
}

function documentOf({ object, manifest, savedAt }: StoredManifest, form: 'saved' | 'apply'): string {
  const isBare = holdsValues(object);
  const heading = `Saved at ${savedAt}.${isBare ? ` Of a ${object.kind}, only the metadata is kept.` : ''}\n`;
  if (form === 'saved') return `---\n${commented(heading)}${yamlOf(manifest)}`;
  const paths = [...OF_ANY_KIND, ...(BY_KIND[groupKindOf(object)] ?? [])];
  const text = yamlOf(paths.reduce(without, manifest));
  // Applied, it would be made empty. A character that YAML takes for a line break would end the comment.
  if (isBare) return commented(heading + text.replace(INVISIBLE, (mark) => (mark === '\n' ? mark : ' ')));
  return `---\n${commented(heading)}${text}`;
}

/** What others are made in, or of, comes first. `withheld` counts those that the reader may not get. */
export function manifestFile(
  stored: readonly StoredManifest[],
  form: 'saved' | 'apply',
  withheld: number,
): string {
  const isFirst = ({ object }: StoredManifest): number =>
    Number(['Namespace', 'CustomResourceDefinition'].includes(object.kind));
  const note =
    withheld > 0
      ? commented(`${counted(withheld, 'manifest')} withheld: you may not get that kind there.\n`)
      : '';
  return (
    note +
    stored
      .toSorted((a, b) => isFirst(b) - isFirst(a))
      .map((one) => documentOf(one, form))
      .join('')
  );
}
