import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { until } from '../support/until';
import type { Fields, KubeObject } from './objects';
import type { Stage } from './stage';

/** A mutating webhook on loopback that applies a JSON patch to every update of the object's kind in its namespace. */
export async function startMutator(s: Stage, object: KubeObject, patch: Fields[]) {
  const [cert, key] = ['crt', 'key'].map((type) =>
    readFileSync(join(s.cluster.dir, 'certs', `apiserver.${type}`)),
  );
  let calls = 0;
  const backend = createServer({ cert, key }, async (request, response) => {
    const review = (await json(request)) as { request: { uid: string } };
    const answer = {
      uid: review.request.uid,
      allowed: true,
      patchType: 'JSONPatch',
      patch: btoa(JSON.stringify(patch)),
    };
    calls += 1;
    response
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify({ ...review, response: answer }));
  });
  await once(backend.listen(0, '127.0.0.1').unref(), 'listening');
  const { plural } = await s.api.resource(object);
  const webhook = {
    name: 'keep.example.com',
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': s.namespace } },
    clientConfig: {
      url: `https://127.0.0.1:${(backend.address() as AddressInfo).port}`,
      caBundle: cert!.toString('base64'),
    },
    rules: [{ apiGroups: ['*'], apiVersions: ['*'], resources: [plural], operations: ['UPDATE'] }],
  };
  const kind = 'MutatingWebhookConfiguration';
  const configuration = await s.make(
    'admissionregistration.k8s.io/v1',
    kind,
    s.namespace,
    {},
    { webhooks: [webhook] },
  );
  await until('the webhook to be called', async () => {
    await s.patch(object, [], { dryRun: true }).catch(() => undefined);
    return calls > 0;
  });
  return {
    name: s.namespace,
    async stop() {
      await s.delete(configuration);
      backend.close();
    },
  };
}
