import { setImmediate } from 'node:timers/promises';

let lastTurn = Promise.resolve();

/** Gives each caller a turn of the event loop to itself, so that pages which arrive together do not stall it. */
export function ownTurn(): Promise<void> {
  return (lastTurn = lastTurn.then(() => setImmediate()));
}

/** Keeps the pages and other large answers of every cluster waiting until the work is done. All else goes on. */
export function betweenPages(work: () => Promise<void>): Promise<void> {
  const done = lastTurn.then(work);
  lastTurn = done.catch(() => undefined);
  return done;
}
