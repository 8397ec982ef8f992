import { setTimeout as sleep } from 'node:timers/promises';

/** More writes than this in flight means that the API server is behind, and then the rate gives way. */
const MAX_IN_FLIGHT = 32;

/** Calls `write` at a steady rate until it is stopped, and then says what rate it reached. */
export function churn(perSecond: number, write: (turn: number) => Promise<unknown>) {
  const began = performance.now();
  const inFlight = new Set<Promise<unknown>>();
  const tally = { done: 0, failed: 0 };
  let turn = 0;
  let isStopped = false;
  const running = (async () => {
    for (let due = 0, last = began; !isStopped; await sleep(5)) {
      const now = performance.now();
      due = Math.min(due + ((now - last) * perSecond) / 1000, MAX_IN_FLIGHT);
      for (last = now; due >= 1 && inFlight.size < MAX_IN_FLIGHT; due--) {
        const writing = write(turn++).then(
          () => tally.done++,
          () => tally.failed++,
        );
        inFlight.add(writing);
        void writing.then(() => inFlight.delete(writing));
      }
    }
  })();
  return {
    async stop() {
      isStopped = true;
      const perSecond = tally.done / ((performance.now() - began) / 1000);
      await running;
      await Promise.all(inFlight);
      return { ...tally, perSecond };
    },
  };
}
