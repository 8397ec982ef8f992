import { expect, test } from 'vitest';
import type { Ref } from '@/lib/model/objects/ref';
import { code, quote, say } from '@/lib/model/text/sentence';
import { withhold } from './withhold';

const uid = (digit: number) => `${String(digit).repeat(8)}-0000-4000-8000-000000000000`;
const own: Ref = { apiVersion: 'v1', kind: 'Pod', namespace: 'shop', name: 'web', uid: uid(1) };
const other: Ref = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  namespace: 'vault',
  name: 'unseal',
  uid: uid(2),
};
const censor = {
  sees: ({ namespace }: Ref) => namespace === 'shop',
  isNamespaced: ({ kind }: Ref) => kind !== 'Node',
  find: (wanted: string) => [own, other].find((object) => object.uid === wanted),
};
const fix = ({ uid }: Ref) => ({ label: 'Delete', action: { type: 'delete', uids: [uid] } });

test('a sentence loses the names and the quotations of what is hidden, however often it passes', () => {
  const sentence = say`${own} waits for ${other}, which has ${code('vault.io/seal', other)} and says ${quote('sealed', other)}.`;
  const once = withhold(sentence, censor);
  expect(once.summary).toBe('Pod web waits for Deployment (hidden), which has (hidden) and says (hidden).');
  expect(withhold(once, censor)).toEqual(once);
});

test('a cause in a hidden object keeps its place and nothing else', () => {
  const cause = {
    reason: 'finalizer',
    object: other,
    finalizer: 'vault.io/seal',
    key: 'finalizer:vault.io/seal',
    ...say`Held by vault.io/seal`,
    advice: say`Ask vault`,
    judgement: { name: 'vault.io/seal' },
    fixes: [fix(other)],
  };
  const answer = withhold({ causes: [cause], edges: [{ source: own.uid, target: other.uid }] }, censor);
  expect(JSON.stringify(answer)).not.toMatch(/vault|unseal|22222222/);
  expect(answer.causes).toMatchObject([
    { reason: 'finalizer', object: { kind: 'Deployment', hidden: true } },
  ]);
  expect(answer.edges).toEqual([{ source: own.uid, target: answer.causes[0]!.object.uid }]);
});

test('a fix for a hidden object is not offered, even beside a visible one', () => {
  expect(withhold({ object: own, fixes: [fix(other), fix(own)] }, censor).fixes).toEqual([fix(own)]);
});

test('an owner reference is judged in the namespace of the object that bears it', () => {
  const owners = ['ReplicaSet', 'Node'].map((kind) => ({
    apiVersion: 'v1',
    kind,
    name: 'a',
    uid: uid(3),
    blockOwnerDeletion: true,
  }));
  const { before } = withhold({ object: own, before: { owners } }, censor);
  expect(before.owners.map(({ name }) => name)).toEqual(['a', '']);
});
