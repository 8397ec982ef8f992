import type { Finding } from '@/lib/model/diagnosis/finding';
import type { Plan } from '@/lib/model/actions/plan';
import { atMost, type Figure, milliseconds, timed, whole } from './figures';
import { startWide, WIDTH } from './kept-clusters';
import { drawnAt, MeasuredServer, withPage } from './measured-server';
import { GROUP } from './trees';

/** Each is selected, and forecast, for the first time. */
export async function wide(): Promise<Figure[]> {
  const cluster = await startWide();
  const measured = await MeasuredServer.start(cluster, ['--stuck-after', '1s']);
  const stage = cluster.in('fanned');
  const cases = [
    { what: `A namespace stuck on ${whole(WIDTH)} objects`, object: await stage.get('namespace/crowded') },
    { what: `An owner stuck on ${whole(WIDTH)} dependents`, object: await stage.get(`apps.${GROUP}/hub`) },
  ];
  const figures: Figure[] = [];
  await withPage(async (page) => {
    await page.goto(`${measured.server.url}/?page=overview`);
    await page.getByRole('list', { name: 'Findings' }).waitFor();
    await measured.read('stall');
    const { items } = await measured.ask<{ items: Finding[] }>('/findings');
    for (const { what, object } of cases) {
      const { uid, name, namespace = name } = object.metadata;
      const findings = items.filter(({ objects }) =>
        objects.some((one) => one.uid === uid || one.namespace === namespace),
      );
      // First, since a selection has the page ask for a forecast of its own, and the two would share the time.
      let plan!: Plan;
      const action = { type: 'delete', uids: [uid], propagation: 'Background' };
      const forecast = await timed(async () => (plan = await measured.ask<Plan>('/plans', { action })));
      if (plan.forecast.counts.stuck < WIDTH)
        throw new Error(`The forecast misses objects: ${JSON.stringify(plan.forecast.counts)}`);
      const drawn = await timed(async () => {
        await page.evaluate((search) => history.pushState(null, '', search), `?uid=${uid}`);
        await drawnAt(page, `[data-node="${uid}"]`);
      });
      await page.getByRole('list', { name: 'Forecast' }).first().waitFor();
      // While it is selected, its runbook is planned again and again.
      await page.evaluate(() => history.pushState(null, '', '?page=overview'));
      await page.getByRole('region', { name: 'Namespaces' }).waitFor();
      figures.push(
        {
          what: `${what}: findings`,
          measured: String(findings.length),
          target: '1',
          isMet: findings.length === 1,
        },
        atMost('…drawn, from selecting it', drawn, 1000, milliseconds),
        atMost('…forecast', forecast, 1000, milliseconds),
      );
    }
  });
  const [stall, { syncStall }] = [await measured.read('stall'), measured];
  const longest = (key: 'wall' | 'cpu') => Math.max(stall[key], syncStall[key]);
  figures.push(
    atMost(
      'Longest stall of the event loop with both',
      longest('wall'),
      150,
      milliseconds,
      `${milliseconds(longest('cpu'))} of CPU`,
    ),
  );
  await measured.stop();
  await cluster.stop();
  return figures;
}
