import { describe, expect, test } from 'vitest';
import { EPOCH, iso, recordOf, referenceTo, world } from '@/lib/diagnosis/testing/world';
import type { Propagation } from '@/lib/model/actions/action';
import type { ObjectRecord } from '@/lib/model/objects/record';
import type { Ref } from '@/lib/model/objects/ref';
import { atOnce } from '@/lib/async/steps';
import type { Edit } from '@/lib/model/actions/edit';
import { predict } from './forecast';
import { World } from './world';

const HOLD = 'example.com/hold';
const DELETED = { deletionTimestamp: iso(EPOCH) };

function owned(name: string, owners: string[], metadata: object = {}) {
  const ownerReferences = owners.map((owner) => referenceTo('ConfigMap', owner));
  return recordOf('ConfigMap', name, { ownerReferences, ...metadata });
}

function deletion(propagation: Propagation): Edit {
  return { type: 'delete', propagation };
}

function forecastOf(
  records: ObjectRecord[],
  uids: string[],
  edit: Edit,
  sees: (object: Ref) => boolean = () => true,
) {
  const { store, diagnosis } = world();
  for (const record of records) store.upsert(record);
  const writes = uids.map((uid) => ({ target: diagnosis.graph.object(uid)!, edit }));
  return atOnce(predict(new World(diagnosis, { rounds: [{ writes }] }), sees)).forecast;
}

function names(objects: Ref[]) {
  return objects.map(({ name }) => name);
}

describe('a forecast', () => {
  test('calls nothing a survivor whose last owner really goes while it is being worked out', () => {
    const shared = Array.from({ length: 200 }, (_, index) => owned(`shared-${index}`, ['a', 'b']));
    for (const stepsBefore of [1, 5, 100]) {
      const { store, diagnosis } = world();
      const [a, b] = [owned('a', []), owned('b', [])];
      for (const record of [a, b, ...shared]) store.upsert(record);
      const writes = [{ target: a, edit: deletion('Background') }];
      const steps = predict(new World(diagnosis, { rounds: [{ writes }] }), () => true);
      for (let step = 0; step < stepsBefore; step++) expect(steps.next().done).toBe(false);
      store.remove(b);
      const { gone, uncertain, survivors } = atOnce(steps).forecast.counts;
      expect([gone + uncertain, survivors]).toEqual([201, 0]);
    }
  });

  test('of a Node says so where a DaemonSet’s Pod could not be read, which may be waiting for it', () => {
    const owner = { ownerReferences: [referenceTo('DaemonSet', 'agent', { controller: true })] };
    const unseenWith = (fields: object) => {
      const records = [
        recordOf('Node', 'a'),
        recordOf('DaemonSet', 'agent'),
        recordOf('Pod', 'agent-1', owner, fields),
      ];
      return JSON.stringify(forecastOf(records, ['Node/a'], deletion('Background')).unseen);
    };
    expect(unseenWith({})).toContain('Some Pods of DaemonSets could not be read');
    expect(unseenWith({ spec: { nodeName: 'b' } })).not.toContain('DaemonSets');
  });

  test('keeps a shared object, and names the owner that keeps it', () => {
    const records = [owned('a', []), owned('b', []), owned('only', ['a']), owned('shared', ['a', 'b'])];
    const { gone, survivors } = forecastOf(records, ['ConfigMap/a'], deletion('Background'));
    expect(names(gone)).toEqual(['a', 'only']);
    expect(survivors).toMatchObject([{ object: { name: 'shared' }, keptBy: { name: 'b' } }]);
  });

  test('lists the owners that wait, and only the end of their chain as the hang', () => {
    const records = [owned('a', []), owned('b', ['a']), owned('c', ['b'], { finalizers: [HOLD] })];
    const { stuck, hangs, afterwards } = forecastOf(records, ['ConfigMap/a'], deletion('Foreground'));
    expect(names(stuck)).toEqual(['a', 'b', 'c']);
    expect(hangs).toMatchObject([{ object: { name: 'c' }, finalizer: HOLD, clears: false }]);
    expect(afterwards).toBeUndefined();
  });

  test('is uncertain of a cycle that is deleted at both ends, and sure of one that is deleted at one', () => {
    const cycle = [owned('a', ['b']), owned('b', ['a'])];
    expect(names(forecastOf(cycle, ['ConfigMap/a'], deletion('Foreground')).gone)).toEqual(['a', 'b']);
    const both = forecastOf(cycle, ['ConfigMap/a', 'ConfigMap/b'], deletion('Foreground'));
    expect(names(both.uncertain)).toEqual(['a', 'b']);
  });

  test('is uncertain of a dependent that stops blocking an owner which then stays', () => {
    const cycle = [owned('a', ['b'], { finalizers: [HOLD] }), owned('b', ['a'])];
    const { stuck, uncertain } = forecastOf(cycle, ['ConfigMap/a'], deletion('Foreground'));
    expect([names(stuck), names(uncertain)]).toEqual([['a'], ['b']]);
  });

  test('sees that orphaning takes away the unresolvable reference that shielded a dependent', () => {
    const ownerReferences = [
      referenceTo('ConfigMap', 'absent'),
      referenceTo('ConfigMap', 'a', { apiVersion: 'v0' }),
    ];
    const records = [owned('a', []), owned('shielded', [], { ownerReferences })];
    expect(names(forecastOf(records, ['ConfigMap/a'], deletion('Orphan')).gone)).toEqual(['a', 'shielded']);
  });

  test('calls a wait for itself a deadlock', () => {
    const { stuck, hangs } = forecastOf([owned('a', ['a'])], ['ConfigMap/a'], deletion('Foreground'));
    expect(names(stuck)).toEqual(['a']);
    expect(hangs[0]?.summary).toContain('deadlock');
  });

  test('leaves the rest of a namespace alone while a Pod remains', () => {
    const records = [recordOf('Pod', 'worker', { finalizers: [HOLD] }), owned('settings', [])];
    const { gone, stuck } = forecastOf(records, ['Namespace/shop'], deletion('Background'));
    expect([names(gone), names(stuck)]).toEqual([[], ['shop', 'worker']]);
  });

  test('does not depend on the order in which the graph was filled', () => {
    const records = [
      owned('root', []),
      owned('keeper', ['root'], { finalizers: ['orphan'] }),
      owned('other', ['root']),
      ...Array.from({ length: 30 }, (_, index) => owned(`torn-${index}`, ['keeper', 'other'])),
    ];
    const forecast = forecastOf(records, ['ConfigMap/root'], deletion('Background'));
    expect(forecast.counts.uncertain).toBe(30);
    expect(forecastOf(records.toReversed(), ['ConfigMap/root'], deletion('Background'))).toEqual(forecast);
  });

  test('cuts its lists, with the target first and the full counts', () => {
    const children = Array.from({ length: 10_000 }, (_, index) => owned(`child-${index}`, ['z']));
    const waiting = owned('z', [], { ...DELETED, finalizers: [HOLD] });
    const forecast = forecastOf([waiting, ...children], ['ConfigMap/z'], {
      type: 'update',
      dropFinalizer: HOLD,
    });
    expect(forecast.gone).toHaveLength(1000);
    expect(forecast.gone[0]?.name).toBe('z');
    expect(forecast.kinds).toEqual([
      { kind: 'ConfigMap', gone: 10_001, stuck: 0, uncertain: 0, survivors: 0 },
    ]);
  });

  test('neither lists nor counts what the viewer may not see, and says so', () => {
    const secret = recordOf('Secret', 'key', {
      ownerReferences: [referenceTo('ConfigMap', 'a')],
      finalizers: [HOLD],
    });
    const forecast = forecastOf(
      [owned('a', []), secret],
      ['ConfigMap/a'],
      deletion('Background'),
      ({ kind }) => kind !== 'Secret',
    );
    expect(JSON.stringify(forecast)).not.toContain('Secret');
    expect(forecast.counts).toMatchObject({ gone: 1, stuck: 0 });
    expect(forecast.unseen[0]?.summary).toContain('may not see');
  });
});
