import { setTimeout as sleep } from 'node:timers/promises';
import type { ControlPlane } from './control-plane';
import { hasCondition, type KubeObject } from './objects';

const PAUSE_MS = 300;

async function stopPod(cluster: ControlPlane, pod: KubeObject): Promise<void> {
  const scope = cluster.in(pod.metadata.namespace!);
  if (pod.status?.phase !== 'Failed') await scope.setStatus(pod, { phase: 'Failed' }, 'kubelet');
  const body = { gracePeriodSeconds: 0, preconditions: { uid: pod.metadata.uid } };
  await cluster.api.request('DELETE', await scope.path(pod), { body, headers: { 'user-agent': 'kubelet' } });
}

async function stopDeletedPods(cluster: ControlPlane): Promise<void> {
  const [nodes, pods] = await Promise.all(
    ['/api/v1/nodes', '/api/v1/pods?fieldSelector=spec.nodeName!='].map(
      async (path) => (await cluster.api.request<{ items: KubeObject[] }>('GET', path)).items,
    ),
  );
  const ready = new Set(
    nodes!.filter((node) => hasCondition(node, 'Ready')).map(({ metadata }) => metadata.name),
  );
  const due = pods!.filter(
    ({ metadata, spec }) => metadata.deletionGracePeriodSeconds && ready.has(spec!.nodeName as string),
  );
  // A refusal is tried again in the next round, as a kubelet would.
  await Promise.allSettled(due.map((pod) => stopPod(cluster, { ...pod, apiVersion: 'v1', kind: 'Pod' })));
}

/** Plays the kubelet of every Ready Node as far as deletion goes. The function that it returns stops it. */
export function startKubelets(cluster: ControlPlane): () => Promise<void> {
  let isRunning = true;
  const running = (async () => {
    while (isRunning) await Promise.all([stopDeletedPods(cluster), sleep(PAUSE_MS)]);
  })();
  return () => {
    isRunning = false;
    return running;
  };
}
