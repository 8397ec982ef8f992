import { whoAmI } from '@/lib/kube/connect/who-am-i';
import { listPages } from '@/lib/kube/watch/list';
import { ControlPlane } from '../cluster/control-plane';
import { expect } from '../fixtures';
import { type Certificate, certificate } from '../support/certificates';
import { temporaryFolder } from '../support/child';
import { clientFor, test } from '../watch/watcher';

const folder = temporaryFolder('old-server');
let cluster: ControlPlane;
let holder: Certificate;

test.beforeAll(async () => {
  holder = certificate(folder.path, 'holder');
  cluster = await ControlPlane.start({
    apiServerFlags: [
      `--client-ca-file=${holder.certFile}`,
      '--runtime-config=authentication.k8s.io/v1/selfsubjectreviews=false',
    ],
  });
  await cluster.stopControllerManager();
});
test.afterAll(async () => {
  await cluster.stop();
  folder.remove();
});

test('the user is named by a server that has no SelfSubjectReview', async () => {
  const path = '/apis/authentication.k8s.io/v1/selfsubjectreviews';
  await expect(cluster.api.request('POST', path, { body: {} })).rejects.toMatchObject({ status: 404 });
  const { admin, viewer } = cluster.tokens;
  const names = [
    { token: admin },
    { token: viewer },
    { token: admin, as: 'zoë "z"' },
    { token: admin, 'client-certificate': holder.certFile, 'client-key': holder.keyFile },
  ].map((credentials) => whoAmI(clientFor(cluster.writeKubeconfig({ credentials }))));
  expect(await Promise.all(names)).toEqual(['admin', 'viewer', 'zoë "z"', 'holder']);
});

test('a list whose next page always expires is read in one piece, without what went meanwhile', async ({
  startRelay,
  watch,
}) => {
  const stage = cluster.in('default');
  const [first] = await Promise.all(['a', 'b', 'c'].map((name) => stage.secret(name)));
  const relay = await startRelay(cluster);
  relay.inject(({ path, query }) => {
    if (!path.endsWith('/secrets') || !query.has('limit')) return undefined;
    query.set('limit', '1');
    return query.has('continue') ? { status: 410 } : undefined;
  });
  const pages = listPages(clientFor(relay.kubeconfig()), { path: '/api/v1/secrets', metadataOnly: true });
  expect(
    (await Array.fromAsync(pages)).map(({ objects, startsOver }) => [objects.length, startsOver]),
  ).toEqual([
    [1, undefined],
    [3, true],
  ]);

  const holdBack = relay.inject(({ path, query }) =>
    path.endsWith('/secrets') && query.size === 0 ? { status: 429, retryAfter: 2 } : undefined,
  );
  const watcher = watch(relay.kubeconfig());
  await expect.poll(() => watcher.holds(first!)).toBe(true);
  await stage.delete(first!);
  holdBack();
  await watcher.becomes('Secret', 'live');
  expect(
    watcher.graph
      .ofKind('Secret')
      .map(({ name }) => name)
      .sort(),
  ).toEqual(['b', 'c']);
});
