import type { ObjectTree, TreeBranch, TreeEdge, TreeNode, TreeObject } from '@/lib/model/diagnosis/tree';
import { compareText } from '@/lib/model/objects/ref';
import { formatAge } from '@/lib/model/text/duration';
import { counted } from '@/lib/model/text/sentence';
import { aligned, plain, styled, toned } from './terminal';

const HEADINGS = ['NAMESPACE', 'NAME', 'RELATION', 'STATUS', 'AGE', 'FINALIZERS'];

interface Clock {
  now: number;
  isUndated?: boolean;
}

type Line = TreeObject & Partial<Pick<TreeNode, 'edge' | 'repeated'>> & { isAsked?: boolean; next: Lines };
type Lines = Pick<TreeBranch, 'omitted'> & { nodes: Line[] };

function relationOf(edge: TreeEdge | undefined): string {
  if (!edge) return '';
  if (edge.relation === 'manages') return styled('cyan', `manages (${edge.tool})`);
  const flags = `${edge.controller ? 'controller' : 'owner'}${edge.blockOwnerDeletion ? ', blocking' : ''}`;
  const isSound = edge.state === 'valid' || edge.state === 'unknown';
  return styled('dim', flags) + (isSound ? '' : `, ${styled('yellow', edge.state)}`);
}

function statusOf({ createdAt, status, deletion, findings, repeated }: Line): string {
  if (createdAt === undefined) return styled('dim', 'not in sight');
  if (repeated) return styled('dim', 'see above');
  return [
    ...(deletion === 'stuck' ? [styled('red', 'stuck')] : deletion ? [styled('yellow', 'terminating')] : []),
    ...(status === undefined ? [] : [plain(status)]),
    ...findings.filter((type) => type !== 'stuck-deletion').map((type) => styled('yellow', type)),
  ].join(', ');
}

function nameOf({ object: { kind, name }, release, isAsked }: Line): string {
  const [noun, own] = release === undefined ? [`${kind}/`, name] : ['Helm release ', release];
  return plain(noun) + styled('bold', own) + (isAsked ? ` ${styled('cyan', '◀')}` : '');
}

function rowsOf(line: Line, clock: Clock, lead = '', indent = ''): string[][] {
  const { object, edge, createdAt, finalizers, next } = line;
  const own = [
    plain(object.namespace ?? '-'),
    lead + nameOf(line),
    relationOf(edge),
    statusOf(line),
    createdAt === undefined ? '' : formatAge(clock.now - Date.parse(createdAt), clock.isUndated),
    finalizers.map(({ name, verdict }) => `${plain(name)} (${toned(verdict)})`).join(', '),
  ];
  const kindOf = (entry: Line | Lines['omitted'][number]): string =>
    ('object' in entry ? entry.object : entry).kind;
  const entries = [...next.nodes, ...next.omitted].sort((a, b) => compareText(kindOf(a), kindOf(b)));
  return [
    own,
    ...entries.flatMap((entry, index) => {
      const [fork, rail] = index === entries.length - 1 ? ['└─ ', '   '] : ['├─ ', '│  '];
      return 'object' in entry
        ? rowsOf(entry, clock, indent + fork, indent + rail)
        : [['', indent + fork + styled('dim', counted(entry.count, `more ${entry.kind}`))]];
    }),
  ];
}

/** With one owner at each step it all reads from the top down. Nothing if the owners fork or loop. */
function underOwners(line: Line, { nodes: [owner, ...others], omitted }: TreeBranch): Line | undefined {
  if (others.length > 0 || omitted.length > 0 || owner?.repeated) return undefined;
  if (!owner) return line;
  const next = { nodes: [{ ...line, edge: owner.edge }], omitted: [] };
  return underOwners({ ...owner, edge: undefined, next }, owner.next);
}

/** A table with the tree in its second column. Columns that would be empty are left out. */
export function treeLines(tree: ObjectTree, clock: Clock): string[] {
  const { owners, dependents } = tree;
  const hasOwners = owners.nodes.length + owners.omitted.length > 0;
  const asked: Line = { ...tree, isAsked: hasOwners, next: dependents };
  const whole = underOwners(asked, owners);
  const titled = (title: string, next: Lines): string[][] =>
    next.nodes.length + next.omitted.length > 0
      ? [[], ['', styled('bold', title)], ...rowsOf({ ...tree, next }, clock)]
      : [];
  const rows = whole
    ? rowsOf(whole, clock)
    : [...titled('Owners, upwards', owners), ...titled('Dependents', dependents)].slice(1);
  const isUsed = (_: string, column: number): boolean => rows.some((row) => row[column]);
  return aligned([HEADINGS, ...rows].map((row) => row.filter(isUsed)));
}
