import { setTimeout as sleep } from 'node:timers/promises';

/** More writes than this in flight means that the API server is behind, and then the rate gives way. */
const MAX_IN_FLIGHT = 32;

/** Calls `write` at a steady rate until it is stopped. Only the writes that succeed are counted. */
export function churn(perSecond: number, write: (turn: number) => Promise<unknown>) {
  const began = performance.now();
  const inFlight = new Set<Promise<unknown>>();
  let done = 0;
  let turn = 0;
  let stoppedAt: number | undefined;
  const running = (async () => {
    for (let due = 0, last = began; stoppedAt === undefined; await sleep(5)) {
      const now = performance.now();
      due = Math.min(due + ((now - last) * perSecond) / 1000, MAX_IN_FLIGHT);
      for (last = now; due >= 1 && inFlight.size < MAX_IN_FLIGHT; due--) {
        const writing = write(turn++).then(
          () => done++,
          () => undefined,
        );
        inFlight.add(writing);
        void writing.then(() => inFlight.delete(writing));
      }
    }
  })();
  return {
    done: () => done,
    rate: () => done / (((stoppedAt ?? performance.now()) - began) / 1000),
    async stop() {
      stoppedAt = performance.now();
      await running;
      await Promise.all(inFlight);
    },
  };
}
