/** A queue in which each piece of work gets a turn of the event loop to itself. */
export class Turns {
  private last = Promise.resolve();

  /** Resolves when it is the caller's turn. Timers and other connections are served before the next one's. */
  take(): Promise<void> {
    return (this.last = this.last.then(() => new Promise((resolve) => setImmediate(resolve))));
  }

  /** Keeps the queue waiting until the work is done. All else goes on. */
  hold(work: () => Promise<void>): Promise<void> {
    const done = this.last.then(work);
    this.last = done.catch(() => undefined);
    return done;
  }
}
