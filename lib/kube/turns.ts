import { setImmediate } from 'node:timers/promises';

let lastTurn = Promise.resolve();

/** Gives each caller a turn of the event loop to itself, so that pages which arrive together do not stall it. */
export function ownTurn(): Promise<void> {
  return (lastTurn = lastTurn.then(() => setImmediate()));
}
