import { expect, test } from 'vitest';
import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { fixSchema } from '@/lib/model/actions/action';
import { auditEntrySchema } from '@/lib/model/actions/audit';
import { causeSchema } from '@/lib/model/diagnosis/finding';
import { neighbourhoodSchema } from '@/lib/model/diagnosis/neighbourhood';
import { type Ref, refSchema } from '@/lib/model/objects/ref';
import { code, quote, say, sentenceSchema } from '@/lib/model/text/sentence';
import { redact } from './redact';

const uid = (digit: number) => `${String(digit).repeat(8)}-0000-4000-8000-000000000000`;
const own: Ref = { apiVersion: 'v1', kind: 'Pod', namespace: 'shop', name: 'web', uid: uid(1) };
const other: Ref = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  namespace: 'vault',
  name: 'unseal',
  uid: uid(2),
};
const tenant = { sees: ({ namespace }: Ref) => namespace === 'shop', review: async () => {} };
const graph = {
  kind: (groupKind: string) => ({ namespaced: groupKind !== 'Node' }),
  object: (wanted: string) => [own, other].find((object) => object.uid === wanted),
};
const asTenant = (schema: z.ZodType, answer: unknown) => redact(schema, answer, tenant, graph);
const fix = ({ uid }: Ref) => ({ label: 'Delete', action: { type: 'delete', uids: [uid] } });

test('a sentence loses the names and the quotations of what is hidden, however often it passes', async () => {
  const sentence = say`${own} waits for ${other}, which has ${code('vault.io/seal', other)} and says ${quote('sealed', other)}.`;
  const once = await asTenant(sentenceSchema, sentence);
  expect(once.summary).toBe('Pod web waits for Deployment (hidden), which has (hidden) and says (hidden).');
  expect(await asTenant(sentenceSchema, once)).toEqual(once);
});

test('a cause in a hidden object keeps its place and nothing else', async () => {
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
  const schema = z.object({ causes: z.array(causeSchema), edges: neighbourhoodSchema.shape.edges });
  const answer = await asTenant(schema, { causes: [cause], edges: [{ source: own.uid, target: other.uid }] });
  expect(JSON.stringify(answer)).not.toMatch(/vault|unseal|22222222/);
  expect(answer.causes).toMatchObject([
    { reason: 'finalizer', object: { kind: 'Deployment', hidden: true } },
  ]);
  expect(answer.edges).toEqual([{ source: own.uid, target: answer.causes[0]!.object.uid }]);
});

test('a fix for a hidden object is not offered, even beside a visible one', async () => {
  const schema = z.object({ object: refSchema, fixes: z.array(fixSchema) });
  expect((await asTenant(schema, { object: own, fixes: [fix(other), fix(own)] })).fixes).toEqual([fix(own)]);
});

test('an owner reference is judged in the namespace of the object that bears it', async () => {
  const owners = ['ReplicaSet', 'Node'].map((kind) => ({
    apiVersion: 'v1',
    kind,
    name: 'a',
    uid: uid(3),
    blockOwnerDeletion: true,
  }));
  const { before } = await asTenant(auditEntrySchema, { object: own, before: { owners } });
  expect(before.owners.map(({ name }) => name)).toEqual(['a', '']);
});

test('a field that the schema does not name, or text that has no rule, is left out', async () => {
  const schema = z.object({
    count: z.number(),
    kind: reveals('nothing'),
    note: z.string(),
    labels: z.record(z.string(), z.number()),
  });
  const answer = { count: 2, kind: 'Pod', note: 'vault', labels: { vault: 1 }, extra: 'vault' };
  expect(await asTenant(schema, answer)).toEqual({ count: 2, kind: 'Pod' });
});

test('the UID of a hidden object that has left the graph is hidden wherever the answer repeats it', async () => {
  const gone = { ...other, uid: uid(4) };
  const schema = z.object({ id: reveals('uids'), object: refSchema });
  const { id, object } = await asTenant(schema, { id: `stuck/${gone.uid}`, object: gone });
  expect([id, object.hidden]).toEqual([`stuck/${object.uid}`, true]);
  expect(id).not.toContain(gone.uid);
});
