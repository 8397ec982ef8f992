import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { EPOCH, iso, recordOf, referenceTo, world } from '@/lib/diagnosis/testing/world';
import type { GraphView } from '@/lib/graph/view';
import { UNRESTRICTED, type Viewer } from '@/lib/model/access/viewer';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs } from '@/lib/model/objects/ref';
import { parseSelector, selects } from '@/lib/model/objects/selector';
import { matchesOf, type Question } from './name-matches';

const NAMESPACES = ['shop', 'web', 'web-a', 'pods'];
const PARTS = ['web', 'a', 'Ab', 'shop', 'cache', 'é', 'pod', '7'];
const SHOP_ONLY: Viewer = {
  ...UNRESTRICTED,
  restricted: true,
  sees: ({ kind, name, namespace }) => (kind === 'Namespace' ? name : namespace) === 'shop',
  seesKind: (_, namespace) => namespace === 'shop',
};

const name = fc
  .array(fc.constantFrom(...PARTS), { minLength: 1, maxLength: 4 })
  .map((parts) => parts.join('-'));
const object = fc
  .record({
    kind: fc.constantFrom('Pod', 'Pod', 'Pod', 'Pod', 'Widget', 'Namespace'),
    name,
    namespace: fc.constantFrom(...NAMESPACES),
    state: fc.nat(23),
  })
  .map(({ kind, name, namespace, state }) =>
    recordOf(kind, name, {
      uid: `${kind}/${kind === 'Namespace' ? '' : namespace}/${name}`,
      namespace: kind === 'Namespace' ? undefined : namespace,
      labels: state % 3 === 0 ? {} : { app: PARTS[state % 3] },
      ownerReferences: state % 2 === 0 ? [] : [referenceTo('Gadget', 'x')],
      deletionTimestamp: state > 21 ? iso(EPOCH) : undefined,
    }),
  );
const word = fc.oneof(
  fc.constantFrom('pod', 'po', 'widgets', 'web', 'shop', 'none'),
  fc
    .tuple(name, fc.nat(3), fc.nat(12))
    .map(([text, from, length]) => text.toLowerCase().slice(from, from + length + 1) || 'a'),
);
const question = fc.record({
  words: fc.array(word, { maxLength: 2 }),
  selector: fc.constantFrom('', '', '', 'app=a', 'app!=a', 'app in (Ab,x)').map(parseSelector),
  namespace: fc.constantFrom(undefined, undefined, 'shop', 'web'),
  viewer: fc.constantFrom(UNRESTRICTED, UNRESTRICTED, SHOP_ONLY),
});

function fitOf({ kind, name, namespace = '' }: ObjectRecord, text: string): number {
  const [own, type] = [name.toLowerCase(), kind.toLowerCase()];
  if (own === text) return 8;
  if ([type, `${type}s`].includes(text)) return 6;
  if (own.startsWith(text)) return 5;
  if (namespace === text) return 4;
  if (own.includes(text)) return 3;
  return Number(`${type}s`.startsWith(text) || namespace.includes(text));
}

function scan(graph: GraphView, { words, selector, namespace, viewer }: Question): ObjectRecord[] {
  const score = (record: ObjectRecord) => words.reduce((sum, text) => sum + fitOf(record, text), 0);
  return [...graph.everything()]
    .filter((record) => words.every((text) => fitOf(record, text) > 0))
    .filter((record) => viewer.sees(record) && selects(selector, record.labels))
    .filter((record) => !namespace || namespace === (record.namespace ?? record.name))
    .sort(
      (a, b) =>
        score(b) - score(a) ||
        Number(isTerminating(b)) - Number(isTerminating(a)) ||
        a.owners.length - b.owners.length ||
        a.name.length - b.name.length ||
        compareRefs(a, b),
    );
}

test('the index answers as a scan of every object does, as they come, change and go, and under an overlay', async () => {
  for (const seed of [1, 2]) {
    const { store, rehearsed, diagnosis } = world();
    const questions = await fc.sample(question, { seed, numRuns: 40 });
    const check = () => {
      for (const [index, asked] of questions.entries()) {
        const [all, limit] = [scan(diagnosis.graph, asked), [1, 3, 30][index % 3]!];
        const { records, total } = matchesOf(diagnosis.graph, asked, limit);
        expect([total, ...records.map(({ uid }) => uid)]).toEqual([
          all.length,
          ...all.slice(0, limit).map(({ uid }) => uid),
        ]);
      }
    };
    const sample = (round: number, numRuns: number) =>
      fc.sample(object, { seed: 10 * seed + round, numRuns });
    for (const [round, keepsOneIn] of [1, 50, 6, 2].entries()) {
      const doomed = [...store.records.all()].filter((_, index) => index % keepsOneIn > 0);
      for (const record of doomed) store.remove(record);
      check();
      for (const record of await sample(round, 1500)) store.upsert(record);
      check();
    }
    for (const [index, record] of (await sample(9, 60)).entries()) {
      if (!rehearsed.get(record.uid)) {
        if (!rehearsed.hasDropped(record.uid)) rehearsed.restore(record);
      } else if (index % 2 === 0 && store.records.get(record.uid)) rehearsed.drop(record);
      else rehearsed.put(record);
    }
    check();
  }
});
