import type { Page } from '@playwright/test';
import type { OwnerMap } from '@/lib/model/diagnosis/owner-map';
import { atMost, type Figure, median, milliseconds, percentile, ratio, timed, whole } from './figures';
import { startMapped } from './kept-clusters';
import { drawnAt, MeasuredServer, withPage } from './measured-server';

const [WARM_UP, SMALL, LARGE] = [20, 500, 5000];
const FRAMES = 150;

/** From choosing the namespace, for the first time, to its first cards and then to their health. */
async function open(page: Page, size: number): Promise<{ drawn: number; known: number }> {
  await page.evaluate(() => history.pushState(null, '', '?page=overview'));
  await page.getByRole('region', { name: 'Namespaces' }).waitFor();
  const began = await page.evaluate((search) => {
    history.pushState(null, '', search);
    return Date.now();
  }, `?page=map&ns=objects-${size}`);
  const drawn = await drawnAt(page, '[data-node][aria-description]');
  await page.waitForFunction(
    () => !document.querySelector('[data-centre]')?.textContent.includes('not known'),
  );
  return { drawn: drawn - began, known: Date.now() - began };
}

/** The time of each frame while the map is scrolled by `step` pixels a frame. */
function frameTimes(page: Page, step: number): Promise<number[]> {
  return page.getByRole('group', { name: 'Map of owner trees' }).evaluate(
    async (pane, { frames, by }) => {
      const stamps: number[] = [];
      while (stamps.length <= frames) {
        pane.scrollBy(0, by);
        stamps.push(await new Promise<number>(requestAnimationFrame));
      }
      return stamps.slice(1).map((stamp, index) => stamp - stamps[index]!);
    },
    { frames: FRAMES, by: step },
  );
}

export async function map(): Promise<Figure[]> {
  await using cleanup = new AsyncDisposableStack();
  const cluster = cleanup.adopt(await startMapped([WARM_UP, SMALL, LARGE]), (started) => started.stop());
  const measured = cleanup.adopt(await MeasuredServer.start(cluster), (started) => started.stop());
  return await withPage(async (page) => {
    await page.goto(`${measured.server.url}/?page=overview`);
    await open(page, WARM_UP);
    const [small, large] = [await open(page, SMALL), await open(page, LARGE)];
    const [still, panning] = [await frameTimes(page, 0), await frameTimes(page, 25)];
    const answers: number[] = [];
    const ask = () => measured.ask<OwnerMap>(`/map?namespace=objects-${LARGE}`);
    while (answers.length < 9) answers.push(await timed(ask));
    if ((await ask()).tally.objects < LARGE) throw new Error('The map misses objects.');
    return [
      atMost(`The map of a namespace of ${whole(LARGE)} objects, drawn`, large.drawn, 1000, milliseconds),
      atMost(
        `…against one of ${whole(SMALL)}`,
        large.drawn / small.drawn,
        4,
        ratio,
        milliseconds(small.drawn),
      ),
      { what: '…with the health of all its Pods', measured: milliseconds(large.known) },
      { what: '…its answer alone, median', measured: milliseconds(median(answers)) },
      atMost(
        '…a frame while panning against one at rest, p95',
        percentile(panning, 0.95) / percentile(still, 0.95),
        2,
        ratio,
        `median ${milliseconds(median(panning))}`,
      ),
    ];
  });
}
