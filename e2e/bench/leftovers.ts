import { footprintsIn } from '@/lib/diagnosis/testing/footprints';
import { recordOf, referenceTo, STUCK_AFTER, world } from '@/lib/diagnosis/testing/world';
import { UNRESTRICTED } from '@/lib/model/access/viewer';
import { Summaries } from '@/lib/views/summaries';
import { atMost, type Figure, milliseconds, ratio, timed } from './figures';

const MEMBERS = 10;

function memberOf(index: number, name: string) {
  const namespace = `team-${index}`;
  const annotations = {
    'meta.helm.sh/release-name': 'app',
    'meta.helm.sh/release-namespace': namespace,
  };
  return recordOf('ConfigMap', name, { namespace, uid: `${namespace}/${name}`, annotations });
}

/** A namespace with a release of the same name as all others, which is gone in every tenth, and an operator's object. */
function teamOf(index: number) {
  const namespace = `team-${index}`;
  const own = (kind: string, name: string, metadata: object) =>
    recordOf(kind, name, { namespace, uid: `${namespace}/${name}`, ...metadata });
  const footprints = footprintsIn(namespace);
  return [
    recordOf('Namespace', namespace),
    ...(index % 10 === 0 ? [] : [own('Secret', 'release', { labels: { owner: 'helm', name: 'app' } })]),
    ...Array.from({ length: MEMBERS }, (_, member) => memberOf(index, `member-${member}`)),
    ...footprints.operator('deployer', 'configmaps', 1, true),
    own('Widget', 'w', { finalizers: ['example.com/cleanup'] }),
    own('Secret', 'child', { ownerReferences: [referenceTo('Widget', 'w', { uid: `${namespace}/w` })] }),
  ];
}

async function measure(teams: number) {
  const { store, clock, diagnosis } = world();
  const operator = footprintsIn('shop').operator('widget-operator', 'widgets.example.com', 1);
  for (const record of [...operator, ...Array.from({ length: teams }, (_, index) => teamOf(index)).flat()])
    store.upsert(record);
  clock.now += STUCK_AFTER;
  const all = await timed(async () => diagnosis.findings());
  store.upsert(memberOf(1, 'member-0'));
  const change = await timed(async () => diagnosis.findings());
  const summaries = new Summaries(diagnosis);
  const pages = await timed(async () => [
    summaries.controllers(undefined, UNRESTRICTED),
    summaries.kinds(undefined, UNRESTRICTED),
  ]);
  return { all, change, pages };
}

/** In this process, with no API server. */
export async function leftovers(): Promise<Figure[]> {
  await measure(300);
  const [few, many] = [await measure(300), await measure(3000)];
  return [
    { what: 'Findings among 300 Helm releases, a tenth of them gone', measured: milliseconds(few.all) },
    atMost('…among 3,000, against that', many.all / few.all, 15, ratio, milliseconds(many.all)),
    atMost(
      '…after a change to a member, against that',
      many.change / few.all,
      0.1,
      (share) => `${share.toFixed(3)}×`,
      milliseconds(many.change),
    ),
    atMost(
      'Controllers and Kinds with 3,000 releases, against 300',
      many.pages / few.pages,
      15,
      ratio,
      milliseconds(many.pages),
    ),
  ];
}
