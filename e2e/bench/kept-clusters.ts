// The benchmark's clusters take minutes to fill, so their data is kept in the user's cache between runs.
import { existsSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { ControlPlane } from '../cluster/control-plane';
import { CONTROLLER, ownedBy } from '../cluster/objects';
import type { Stage } from '../cluster/stage';
import { until } from '../support/until';
import { CUSTOM_KINDS, ensure, GROUP, plantTree, TREE_SIZE } from './trees';

export const WIDTH = 10_000;
const CONCURRENCY = 16;
const DELETION_DEADLINE = 30 * 60_000;

async function times(what: string, count: number, task: (index: number) => Promise<unknown>): Promise<void> {
  let done = 0;
  const ticker = setInterval(() => console.error(`  ${done} of ${count} ${what}`), 15_000);
  await pLimit(CONCURRENCY)
    .map(Array.from({ length: count }), (_, index) => task(index).then(() => done++))
    .finally(() => clearInterval(ticker));
}

async function namespaceIn(cluster: ControlPlane, name: string): Promise<Stage> {
  const stage = cluster.in(name, GROUP);
  if (await stage.isGone(`namespace/${name}`)) await stage.createNamespace();
  return stage;
}

async function define(stage: Stage, kinds: string[]): Promise<void> {
  for (const kind of kinds)
    if (await stage.isGone(`crd/${kind.toLowerCase()}s.${GROUP}`)) await stage.crd(kind);
}

/** The controller manager is stopped, since it would compete with what is measured. */
async function startKept(
  name: string,
  fill: (cluster: ControlPlane) => Promise<void>,
): Promise<ControlPlane> {
  const dataDir = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'ownerscope', name);
  const marker = join(dataDir, 'filled');
  const cluster = await ControlPlane.start({ dataDir });
  if (!existsSync(marker)) {
    console.error(`Filling ${dataDir}. This is done once, and resumes if it is interrupted.`);
    await fill(cluster);
    writeFileSync(marker, '');
  }
  await cluster.stopControllerManager();
  return cluster;
}

/** Healthy owner trees in up to 100 namespaces, `load-000` and on. */
export function startLarge(objects: number): Promise<ControlPlane> {
  return startKept(`bench-${objects}`, async (cluster) => {
    const trees = Math.ceil(objects / TREE_SIZE);
    const stages: Stage[] = [];
    await define(cluster.in('default', GROUP), CUSTOM_KINDS);
    await times('namespaces', Math.min(100, Math.ceil(trees / 5)), async (index) => {
      stages[index] = await namespaceIn(cluster, `load-${String(index).padStart(3, '0')}`);
    });
    await cluster.stopControllerManager();
    await times('trees', trees, (index) => plantTree(stages[index % stages.length]!, index));
  });
}

/** Healthy owner trees in the namespace `objects-N`, for each of these sizes. */
export function startMapped(sizes: readonly number[]): Promise<ControlPlane> {
  return startKept(`bench-map-${sizes.join('-')}`, async (cluster) => {
    await define(cluster.in('default', GROUP), CUSTOM_KINDS);
    const stages = await Promise.all(sizes.map((size) => namespaceIn(cluster, `objects-${size}`)));
    await cluster.stopControllerManager();
    for (const [at, stage] of stages.entries())
      await times('trees', sizes[at]! / TREE_SIZE, (index) => plantTree(stage, index));
  });
}

/** The namespace `crowded` is stuck on 10,000 objects, and the App `hub` in `fanned` on 10,000 dependents. */
export function startWide(): Promise<ControlPlane> {
  return startKept('bench-wide', async (cluster) => {
    const [crowded, fanned] = [await namespaceIn(cluster, 'crowded'), await namespaceIn(cluster, 'fanned')];
    await define(fanned, ['App']);
    const hub = await ensure(fanned, `${GROUP}/v1`, 'App', 'hub');
    const plant = (stage: Stage, metadata: object) =>
      times(`objects in ${stage.namespace}`, WIDTH, (index) =>
        ensure(
          stage,
          'v1',
          'ConfigMap',
          `shard-${index}`,
          metadata,
          { data: { key: 'value' } },
          'shard-operator',
        ),
      );
    await plant(crowded, { finalizers: [`${GROUP}/archive`] });
    await plant(fanned, { finalizers: [`${GROUP}/drain`], ...ownedBy(hub, CONTROLLER) });
    await cluster.restartControllerManager();
    await fanned.collectorSees(hub);
    await fanned.delete(hub, 'Foreground');
    await crowded.delete('namespace/crowded');
    for (const stage of [crowded, fanned]) {
      const isHeld = async () => {
        if (!(await stage.isTerminating(`configmap/shard-${WIDTH - 1}`))) return false;
        return (
          (await stage.list('configmaps')).filter(({ metadata }) => metadata.deletionTimestamp).length >=
          WIDTH
        );
      };
      await until(`the deletion to reach all of ${stage.namespace}`, isHeld, DELETION_DEADLINE);
    }
  });
}
