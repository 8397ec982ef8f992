import { PerformanceObserver } from 'node:perf_hooks';
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

/** The young generation grows by doubling, so it stops at 8 MiB: room for a few pages. V8 would go on to 64 MiB. */
const YOUNG_LIMIT = 6e6;
/** From here on, garbage that waits costs more than collecting it more often does. */
const LARGE_HEAP = 200e6;

function sizeOf(name: string): number {
  const space = getHeapSpaceStatistics().find(({ space_name }) => space_name === name);
  return space ? space.space_used_size + space.space_available_size : 0;
}

/**
 * On a machine with much memory V8 is generous with it, and listing makes much garbage. Its limits can be set only
 * before any script runs, so its rates of growth are set here, after each collection.
 */
export function keepHeapSmall(): void {
  let current = '';
  const adjust = (): void => {
    const factor = sizeOf('new_space') < YOUNG_LIMIT ? 2 : 1;
    const percent = sizeOf('old_space') < LARGE_HEAP ? 40 : 15;
    const flags = `--semi-space-growth-factor=${factor} --heap-growing-percent=${percent}`;
    if (flags !== current) setFlagsFromString((current = flags));
  };
  adjust();
  new PerformanceObserver(adjust).observe({ type: 'gc' });
}
