import { setTimeout as sleep } from 'node:timers/promises';

const DEADLINE = 120_000;

/** Ends `until` at once, where waiting longer cannot help. */
export class Hopeless extends Error {}

/** Retries until `attempt` gives something truthy, and returns that. An error counts as "not yet". */
export async function until<Value>(
  what: string,
  attempt: () => Value | Promise<Value>,
  timeout = DEADLINE,
): Promise<Exclude<NonNullable<Value>, false>> {
  const deadline = Date.now() + timeout;
  for (let pause = 20; ; pause = Math.min(pause * 1.5, 400)) {
    let cause: unknown;
    try {
      const value = await attempt();
      if (value) return value as Exclude<NonNullable<Value>, false>;
    } catch (error) {
      if (error instanceof Hopeless) throw error;
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${what}`, { cause });
    await sleep(pause);
  }
}
