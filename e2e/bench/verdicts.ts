import { entryOf, footprintsIn } from '@/lib/diagnosis/testing/footprints';
import { recordOf, world } from '@/lib/diagnosis/testing/world';
import { atMost, type Figure, milliseconds, ratio, timed, whole } from './figures';

const BINDINGS = 2000;

/** As many finalizers on one kind, each with a field manager of its own, beside one operator and many bindings. */
async function measure(count: number) {
  const { store, diagnosis } = world();
  const bind = (index: number) =>
    footprintsIn(`team-${index}`).grant('deployer', 'configmaps', { local: true });
  const holders = Array.from({ length: count }, (_, index) => {
    const finalizers = [`plugin${index}.example.com/cleanup`];
    return recordOf('Widget', `w-${index}`, {
      finalizers,
      managedFields: [entryOf(`plugin${index}`, { finalizers })],
    });
  });
  const operator = footprintsIn('ops').operator('widget-operator', 'widgets.example.com', 1);
  for (const record of [
    ...holders,
    ...operator,
    ...Array.from({ length: BINDINGS }, (_, index) => bind(index)).flat(),
  ])
    store.upsert(record);
  const all = await timed(async () => diagnosis.findings());
  for (const record of bind(BINDINGS)) store.upsert(record);
  return { all, unrelated: await timed(async () => diagnosis.findings()) };
}

/** In this process, with no API server. */
export async function verdicts(): Promise<Figure[]> {
  await measure(500);
  const [few, many] = [await measure(500), await measure(5000)];
  return [
    {
      what: `Verdicts on 500 finalizers of one kind, with ${whole(BINDINGS)} bindings`,
      measured: milliseconds(few.all),
    },
    atMost('…on 5,000, against that', many.all / few.all, 15, ratio, milliseconds(many.all)),
    atMost(
      '…after an unrelated RoleBinding, against that',
      many.unrelated / few.all,
      0.1,
      (share) => `${share.toFixed(3)}×`,
      milliseconds(many.unrelated),
    ),
  ];
}
