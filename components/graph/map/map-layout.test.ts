import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { recordOf, referenceTo, settled } from '@/lib/diagnosis/testing/world';
import { UNRESTRICTED } from '@/lib/model/access/viewer';
import { Views } from '@/lib/views/views';
import { overlaps } from '../geometry';
import { layOutMap } from './map-layout';

const KINDS = ['Widget', 'Service', 'ConfigMap'];
const kindOf = (index: number) => KINDS[index % KINDS.length]!;

test('no cards overlap, and the one that is opened or closed stays where it was', () => {
  const owners = fc.array(fc.option(fc.nat(24), { freq: 2 }), { minLength: 1, maxLength: 24, size: 'max' });
  fc.assert(
    fc.property(owners, fc.nat(), fc.integer({ min: 300, max: 1400 }), (ownerOfEach, pick, room) => {
      const records = ownerOfEach.map((owner, index) =>
        recordOf(kindOf(index), `o${index}`, {
          ownerReferences: owner === null ? [] : [referenceTo(kindOf(owner), `o${owner}`)],
        }),
      );
      const views = new Views(settled(...records).diagnosis);
      const groupsWith = (query: object) => views.map({ namespace: 'shop', ...query }, UNRESTRICTED).groups;
      const before = groupsWith({});
      const nodes = before.flatMap((group) => group.nodes);
      const { id, open } = nodes[pick % nodes.length]!;
      const after = layOutMap(groupsWith(open ? { closed: id } : { open: id }), room).boxes;
      expect(after.get(id)).toEqual(layOutMap(before, room).boxes.get(id));
      const boxes = [...after.values()];
      expect(
        boxes.filter((box, index) => boxes.slice(index + 1).some((other) => overlaps(box, other))),
      ).toEqual([]);
    }),
    { seed: 7 },
  );
});
