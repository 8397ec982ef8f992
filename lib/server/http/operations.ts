import type { ServerResponse } from 'node:http';
import { Problem } from '@/lib/model/errors/problem';
import type { Runtime } from '@/lib/server/runtime';

function sendText(response: ServerResponse, text: string, type = 'text/plain; charset=utf-8'): void {
  response.writeHead(200, { 'content-type': type, 'cache-control': 'no-store' }).end(text);
}

/** For the kubelet and Prometheus, which do not sign in. No answer names an object or a namespace. */
export const OPERATIONS = new Map<
  string,
  (runtime: Runtime, response: ServerResponse) => Promise<void> | void
>([
  ['/healthz', (_, response) => sendText(response, 'ok\n')],
  [
    '/readyz',
    (runtime, response) => {
      const reason = runtime.clusters.whyNotReady();
      if (reason) throw new Problem(503, reason);
      sendText(response, 'ok\n');
    },
  ],
  [
    '/metrics',
    async ({ metrics }, response) => sendText(response, await metrics.text(), metrics.registry.contentType),
  ],
]);
