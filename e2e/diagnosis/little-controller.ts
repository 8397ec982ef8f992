import { setTimeout as sleep } from 'node:timers/promises';
import type { Stage } from '../cluster/stage';

const LEASE_SECONDS = 2;

/** Renews its Lease, adds its finalizer to every Widget, and takes it off a terminating one unless that is `busy`. */
export async function runController(s: Stage, name: string, podName: string) {
  const finalizer = `${s.group}/cleanup`;
  const lease = await s.lease(`${name}-leader`, `${podName}_1`, 0, LEASE_SECONDS);
  let running = true;
  const reconcile = async () => {
    await s.patch(
      lease,
      { spec: { renewTime: new Date().toISOString().replace('Z', '000Z') } },
      { manager: name },
    );
    for (const widget of await s.list('widgets')) {
      const { deletionTimestamp, finalizers = [], labels = {} } = widget.metadata;
      if (!deletionTimestamp && !finalizers.includes(finalizer))
        await s.addFinalizer(widget, finalizer, name);
      if (deletionTimestamp && labels.busy) await s.setStatus(widget, { checkedAt: Date.now() }, name);
      else if (deletionTimestamp) await s.removeFinalizer(widget, finalizer, name);
    }
  };
  const loop = (async () => {
    for (; running; await sleep(200)) await reconcile();
  })();
  return {
    stop: () => {
      running = false;
      return loop;
    },
  };
}
