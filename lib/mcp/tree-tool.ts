import { z } from 'zod';
import type { TreeBranch, TreeEdge, TreeObject } from '@/lib/model/diagnosis/tree';
import { Problem } from '@/lib/model/errors/problem';
import { counted } from '@/lib/model/text/sentence';
import { treeOf } from '@/lib/views/tree';
import { List } from './answer';
import { nameOf, namespaceInput, objectInput, objectNamed, tool } from './tool';

const LIMITS = { alike: 5, nodes: 200 };

function relationOf(edge: TreeEdge): string[] {
  if (edge.relation === 'manages') return [`manages (${edge.tool})`];
  const { controller, blockOwnerDeletion, state } = edge;
  return [
    controller ? 'controller' : 'owner',
    ...(blockOwnerDeletion ? ['blocking'] : []),
    ...(state === 'valid' ? [] : [state]),
  ];
}

function lineOf(
  { object, createdAt, status, deletion, findings, finalizers }: TreeObject,
  marks: string[] = [],
): string {
  const facts = [
    ...marks,
    createdAt === undefined ? 'not in sight' : undefined,
    deletion,
    status,
    ...findings,
    ...finalizers.map(({ name, verdict }) => `finalizer ${name}: ${verdict}`),
  ].filter(Boolean);
  return nameOf(object) + (facts.length > 0 ? ` [${facts.join(', ')}]` : '');
}

function linesOf({ nodes, omitted }: TreeBranch, indent = ''): string[] {
  return [
    ...nodes.flatMap((node) => [
      indent + lineOf(node, [...relationOf(node.edge), ...(node.repeated ? ['see above'] : [])]),
      ...linesOf(node.next, `${indent}  `),
    ]),
    ...omitted.map(({ kind, count }) => `${indent}… (${counted(count, `more ${kind}`)} cut)`),
  ];
}

export const treeTool = tool(
  {
    name: 'tree',
    description:
      'Show what owns or manages an object, and what it owns or manages. Each step away from it is indented by two spaces.',
    more: 'Ask about one of these objects, or give a smaller `depth`.',
    input: {
      object: objectInput,
      namespace: namespaceInput,
      depth: z.number().int().min(1).optional().describe('Go no further than this from the object'),
    },
  },
  async ({ object, namespace, depth }, sources) => {
    const { uid } = objectNamed(sources.reading, object, namespace);
    const tree = await sources.settled(() =>
      treeOf(sources.reading.engine.diagnosis, uid, { ...LIMITS, depth }),
    );
    if (!tree) throw new Problem(404, `${object} has just been deleted.`);
    return {
      object: lineOf(tree),
      owners: new List(linesOf(tree.owners)),
      dependents: new List(linesOf(tree.dependents)),
    };
  },
);
