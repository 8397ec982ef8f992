import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Finding } from '@/lib/model/diagnosis/finding';
import { CONTAINERS } from '../cluster/stage';
import { expect, test } from '../fixtures';
import { SCENARIOS } from '../scenarios';
import { PLANTED_SECRET } from '../scenarios/24-healthy-everyday';
import { stageScenarios } from '../scenarios/scenario';
import { runCli } from '../support/product';
import { everything, kubectlFor } from './kubectl';

const scenarios = SCENARIOS.filter(({ needsHistory, needsDryRun }) => !needsHistory && !needsDryRun);

/** One line for each cause of each finding. */
async function causesOf(...source: string[]) {
  const { stdout } = await runCli(['scan', '-o', 'json', '--stuck-after', '0s', ...source]);
  const lines = (JSON.parse(stdout).items as Finding[]).flatMap(({ type, causes }) =>
    causes.map(({ reason, object, finalizer, verdict }) =>
      [type, reason, object.kind, object.namespace, object.name, finalizer, verdict]
        .filter(Boolean)
        .join(' '),
    ),
  );
  return [...new Set(lines)].sort();
}

test('a dump of the scenario cluster gives the same causes as the live one', async ({
  startCluster,
  folder,
}) => {
  const cluster = await startCluster();
  const live = ['--kubeconfig', cluster.kubeconfig];
  await stageScenarios(cluster, scenarios);
  // kubectl's output cannot show that a kind has no objects, and `dead` rests on seeing every kind of workload.
  const system = cluster.in('kube-system');
  const labels = { app: 'agent' };
  const template = { metadata: { labels }, spec: { containers: CONTAINERS, nodeSelector: labels } };
  await system.make(
    'apps/v1',
    'DaemonSet',
    'agent',
    {},
    { spec: { selector: { matchLabels: labels }, template } },
  );
  await system.cronJob('nightly');

  const [own, saved] = [join(folder, 'own.json'), join(folder, 'kubectl.yaml')];
  const kubectl = await kubectlFor(cluster, folder);
  let causes: string[] = [];

  // The three are read at different moments, so they agree only once Kubernetes has done all that it will.
  await expect(async () => {
    causes = await causesOf(...live);
    expect((await runCli(['dump', '--file', own, ...live])).code).toBe(0);
    writeFileSync(saved, everything(kubectl));
    expect(await causesOf('--from', own)).toEqual(causes);
    expect(await causesOf('--from', saved)).toEqual(causes);
  }).toPass({ timeout: 150_000 });

  const stuck = scenarios.filter(({ expected }) => expected.some((row) => row.expect === 'stuck'));
  for (const { namespace } of stuck) expect(causes.join('\n')).toContain(namespace.slice(0, 3));

  for (const dump of [own, saved])
    expect((await runCli(['why', 'svc/checkout', '--stuck-after', '0s', '--from', dump])).stdout).toContain(
      'lb-4417',
    );

  expect(readFileSync(saved, 'utf8')).toContain(PLANTED_SECRET);
  for (const dump of [readFileSync(own, 'utf8'), (await runCli(['dump', '--from', saved])).stdout]) {
    expect(dump).toContain('"name":"applied"');
    for (const value of [PLANTED_SECRET, btoa(PLANTED_SECRET)]) expect(dump).not.toContain(value);
  }
});
