import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Diagnosis } from './diagnosis';
import { event } from './testing/events';
import { world } from './testing/world';

type Event = typeof event extends fc.Arbitrary<infer Value> ? Value : never;

const rounds = fc.array(
  fc.record({
    events: fc.array(event, { minLength: 1, maxLength: 8 }),
    pause: fc.constantFrom(0, 2_000, 12_000, 70_000, 700_000),
  }),
  { minLength: 3, maxLength: 8 },
);

/** An id is inherited from earlier findings, so it alone may depend on the way that led here. */
function answers(diagnosis: Diagnosis) {
  const uids = [...diagnosis.graph.everything()].map(({ uid }) => uid).sort();
  const all = { findings: diagnosis.findings(), details: uids.map((uid) => diagnosis.detail(uid)) };
  return JSON.parse(JSON.stringify(all, (key, value) => (key === 'id' ? undefined : value)));
}

function deliver({ store }: ReturnType<typeof world>, { record, type }: Event) {
  if (type === 'upsert') store.upsert(record);
  else if (type === 'remove') store.remove(record);
  else store.setCoverage({ groupKind: record.groupKind, state: type });
}

/** Each kind keeps its own order, as a watch does. */
function reordered(events: Event[]) {
  const queues = Map.groupBy(events, ({ record }) => record.groupKind);
  return events.toSorted((a, b) => a.lag - b.lag).map(({ record }) => queues.get(record.groupKind)!.shift()!);
}

test('diagnosis kept up event by event equals diagnosis from scratch, in any order across kinds', async () => {
  const seen = new Set<string>();
  const property = fc.property(rounds, (script) => {
    const [kept, shuffled] = [world(), world()];
    for (const { events, pause } of script) {
      for (const next of events) {
        deliver(kept, next);
        answers(kept.diagnosis);
      }
      for (const next of reordered(events)) {
        deliver(shuffled, next);
        shuffled.diagnosis.findings();
      }
      for (const { clock, diagnosis, diagnose } of [kept, shuffled]) {
        clock.now += pause;
        expect(answers(diagnosis)).toEqual(answers(diagnose()));
      }
      for (const { finding, causes } of kept.diagnosis.findings()) {
        for (const what of [finding.type, ...causes.map(({ verdict, reason }) => verdict ?? reason)])
          seen.add(what);
      }
    }
    // How lately things moved depends on the order, so the two agree once the waiting periods are over.
    for (const { clock } of [kept, shuffled]) clock.now += 200_000;
    expect(answers(shuffled.diagnosis)).toEqual(answers(kept.diagnosis));
  });
  await fc.assert(property, {
    seed: Number(process.env.SEED ?? 1),
    numRuns: Number(process.env.RUNS ?? 150),
  });

  const types = [
    'stuck-deletion',
    'dead-finalizer',
    'invalid-owner',
    'orphan',
    'stranded',
    'ownership-lost',
    'collector-stalled',
    'dead-dependency',
    'leftover',
  ];
  expect([...seen]).toEqual(
    expect.arrayContaining([
      ...types,
      'alive',
      'down',
      'dead',
      'unknown',
      'deadlock',
      'admission-webhook',
      'claim-in-use',
    ]),
  );
}, 600_000);
