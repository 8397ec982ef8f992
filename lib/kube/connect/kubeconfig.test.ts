import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { loadKubeconfig } from './kubeconfig';

const HOME = mkdtempSync(join(tmpdir(), 'ownerscope-kubeconfig-'));
afterAll(() => rmSync(HOME, { recursive: true }));

function file(name: string, content: string): string {
  writeFileSync(join(HOME, name), content);
  return join(HOME, name);
}

const first = file(
  'first',
  `current-context: prod
contexts: [{name: prod, context: {cluster: shared, user: me}}, {name: odd, context: {cluster: absent}}]
clusters: [{name: shared, cluster: {server: "https://127.0.0.1:1"}}]`,
);
const second = file(
  'second',
  `current-context: staging
contexts: [{name: staging, context: {cluster: shared}}]
clusters: [{name: shared, cluster: {server: "https://127.0.0.1:2"}}]
users: [{name: me, user: {tokenFile: secrets/token}}]`,
);

describe('loadKubeconfig', () => {
  it('merges the files of KUBECONFIG as kubectl does: the first to define a name wins', () => {
    const kubeconfig = loadKubeconfig(undefined, {
      KUBECONFIG: [first, join(HOME, 'absent'), second].join(delimiter),
    })!;
    expect(kubeconfig).toMatchObject({ contexts: ['prod', 'odd', 'staging'], currentContext: 'prod' });
    expect(kubeconfig.context('prod')).toEqual({
      cluster: { server: 'https://127.0.0.1:1' },
      user: { tokenFile: join(HOME, 'secrets', 'token') },
    });
  });

  it('keeps text that looks like a number as it is written', () => {
    const numeric = file(
      'numeric',
      `contexts: [{name: 1.30, context: {cluster: c, user: u, namespace: 007}}]
clusters: [{name: c, cluster: {server: "https://127.0.0.1:1"}}]
users: [{name: u, user: {exec: {command: sign-in, args: [012345678901, 1e3, True]}}}]`,
    );
    expect(loadKubeconfig(numeric)!.context('1.30')).toMatchObject({
      namespace: '007',
      user: { exec: { args: ['012345678901', '1e3', 'True'] } },
    });
  });

  it('has nothing when there is no kubeconfig, or only an emptied one', () => {
    expect(loadKubeconfig(undefined, { HOME })).toBeUndefined();
    const emptied = file('emptied', 'apiVersion: v1\nkind: Config\nclusters: null\ncurrent-context: ""');
    expect(loadKubeconfig(undefined, { KUBECONFIG: emptied })).toBeUndefined();
  });

  it("falls back on a Pod's service account", () => {
    const tokenFile = file('token', 'abc');
    const env = { HOME, KUBERNETES_SERVICE_HOST: '::1', KUBERNETES_SERVICE_PORT: '6443' };
    expect(loadKubeconfig(undefined, env, HOME)!.context('in-cluster')).toMatchObject({
      cluster: { server: 'https://[::1]:6443' },
      user: { tokenFile },
    });
  });

  it.each([
    ['users:\n- name: a\n  user: {token: hunter2\nx: [', /is not valid YAML at line \d+\.$/],
    ['clusters: hunter2', /is not valid at clusters: [^2]+$/],
    ['hunter2', /is not valid at its top level/],
    ['kind: Secret\ndata: {}', /some other kind of file/],
    ['current-context: gone', /defines no context/],
  ])('says where %j is broken without quoting it', (content, message) => {
    expect(() => loadKubeconfig(undefined, { KUBECONFIG: file('broken', content) })).toThrow(message);
  });

  it('names a file, context or cluster that is missing', () => {
    expect(() => loadKubeconfig(join(HOME, 'absent'))).toThrow(/absent cannot be read/);
    expect(() => loadKubeconfig(first)!.context('prd')).toThrow(/no context "prd".*It has: prod, odd/);
    expect(() => loadKubeconfig(first)!.context('odd')).toThrow(/cluster "absent", which is not defined/);
  });
});
