import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { BLOCKING, ownedBy } from '../cluster/objects';
import { RBAC } from '../cluster/stage';
import { expect, test } from '../fixtures';
import { findProgram } from '../support/programs';
import { adoption, deletion, HOLD, Operator, release, removal } from './operator';

/** RBAC takes nearly anything for a name. If a shell ran any of this one, it would leave a file. */
const AWKWARD = '-it\'s $(touch a) `touch b`; touch c\n"d", e=f\\g é \x1b]0;title\x07\u009b2J\u202e';

test('the kubectl lines do what the plan does, under the same guards', async ({
  cluster,
  engine,
  folder,
}) => {
  const s = await cluster.namespace('kubectl-lines');
  const operator = new Operator(await engine({ kubeconfig: cluster.kubeconfig }));
  const env = {
    PATH: `${dirname(await findProgram('kubectl'))}:${process.env.PATH}`,
    KUBECONFIG: cluster.kubeconfig,
    HOME: cluster.dir,
  };
  const run = ({ kubectl }: { kubectl: string }) => {
    expect(kubectl).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    return promisify(execFile)('sh', ['-c', kubectl], { env: env as NodeJS.ProcessEnv, cwd: folder });
  };
  const role = (name: string, metadata = {}) => s.make(`${RBAC}/v1`, 'Role', name, metadata);

  const [first, second] = [await role(`first ${AWKWARD}`), await role(`second ${AWKWARD}`)];
  const child = await role(AWKWARD, { finalizers: ['example.com/first', HOLD], ...ownedBy(first, BLOCKING) });
  await run(await operator.plan(adoption(child, second)));
  await run(await operator.plan(release(child, first.metadata.uid, 'unblock')));
  expect((await s.get(child)).metadata.ownerReferences).toMatchObject([
    { uid: first.metadata.uid, blockOwnerDeletion: false },
    { name: second.metadata.name },
  ]);
  await run(await operator.plan(release(child, first.metadata.uid)));

  const outdated = await operator.plan(removal(child, 'example.com/first'));
  await run(outdated);
  await expect(run(outdated)).rejects.toThrow();
  expect((await s.get(child)).metadata).toMatchObject({
    finalizers: [HOLD],
    ownerReferences: [{ uid: second.metadata.uid }],
  });

  const deleting = await operator.plan(deletion(first));
  await run(deleting);
  expect(await s.isGone(first)).toBe(true);
  const namesake = await role(first.metadata.name);
  await expect(run(deleting)).rejects.toThrow(/UID/);
  expect(await s.isGone(namesake)).toBe(false);

  const spec = { finalizers: [HOLD, 'example.com/other'] };
  const namespace = await s.make('v1', 'Namespace', 'kubectl-finalize', { labels: { team: 'a' } }, { spec });
  await run(await operator.plan(removal(namespace)));
  expect(await s.get(namespace)).toMatchObject({
    metadata: { labels: { team: 'a' } },
    spec: { finalizers: ['example.com/other', 'kubernetes'] },
  });
  expect(readdirSync(folder)).toEqual([]);
});
