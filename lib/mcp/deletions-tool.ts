import { z } from 'zod';
import { cascadesOf } from '@/lib/cli/stored-history';
import { Problem } from '@/lib/model/errors/problem';
import { kindsIn } from '@/lib/model/history/cascade-words';
import { List } from './answer';
import { nameOf, tool } from './tool';

const LISTED = 25;

export const deletionsTool = tool(
  {
    name: 'recent_deletions',
    description:
      'List what was deleted, newest first: where each deletion began, why, who asked, and what went by it. Routine churn, such as rollouts, is left out unless nothing else matches.',
    more: 'Give `text`, a `namespace`, or `before`.',
    input: {
      text: z.string().max(600).optional().describe('Words of a name, kind or namespace; or a UID'),
      namespace: z.string().max(63).optional(),
      before: z.iso.datetime({ offset: true }).optional(),
    },
  },
  async ({ text, namespace, before }, { reading, storage }) => {
    const cascades = await cascadesOf(reading, storage);
    if (!cascades) {
      throw new Problem(
        404,
        'No history of this cluster is kept here. A server records one: give `ownerscope mcp` the --data-dir or --database-url that it has.',
      );
    }
    const { items, next } = await cascades.list({ q: text, namespace, before, limit: LISTED });
    return {
      deletions: new List(
        items.map((cascade) => ({
          root: nameOf(cascade.root),
          at: cascade.at,
          earliest: cascade.earliest,
          stillTerminating: cascade.terminating,
          why: cascade.why.summary,
          by: cascade.by?.user ?? 'not known',
          went: kindsIn(cascade),
          objects: cascade.objects.map(nameOf),
          objectCount: cascade.objectCount,
        })),
      ),
      hasOlder: next !== undefined,
    };
  },
);
