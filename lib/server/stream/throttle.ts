/** Runs a task at once and then at most once an interval, never two at a time, and always after the last call. */
export function throttled(
  interval: number,
  task: () => Promise<void> | void,
): { run: () => void; cancel: () => void } {
  let state: 'idle' | 'busy' | 'owed' | 'cancelled' = 'idle';

  function rest(): void {
    setTimeout(() => {
      if (state === 'owed') begin();
      else if (state === 'busy') state = 'idle';
    }, interval).unref();
  }

  function begin(): void {
    state = 'busy';
    void Promise.resolve(task()).finally(rest);
  }

  return {
    run() {
      if (state === 'idle') begin();
      else if (state === 'busy') state = 'owed';
    },
    cancel() {
      state = 'cancelled';
    },
  };
}
