import { dump as yaml } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { json, list, object, readFile } from '../testing/saved';

const items = ['a', 'b', 'c'].map((name) =>
  object(
    'v1 ConfigMap',
    `shop/${name}`,
    { finalizers: ['example.com/hold'] },
    { data: { a: 'one\n$ two\n' } },
  ),
);
const kyaml = (value) =>
  `---\n${json(value)
    .replace(/"(\w+)":/g, '$1:')
    .replace(/(["\]}])\n(?= *[\]}])/g, '$1,\n')}`;
const FORMS = {
  'YAML lists': (item) => yaml(list([item])),
  'YAML objects': (item) => yaml(item, { sortKeys: true }),
  'JSON lists': (item) => json(list([item])),
  'JSON without a line end': (item) => JSON.stringify(item),
  KYAML: (item) => kyaml(list([item])),
};
const AROUND = [
  'ana@laptop:~/shop$ kubectl get cm -o yaml',
  '[root@node-1 ~]# kubectl get cm -o yaml',
  '[ana@laptop shop]$ ',
  'PS C:\\Users\\ana> kubectl get cm -o yaml',
  '➜  shop git:(main) ✗ k get cm -o yaml',
  '╭─ ~/shop ⎈ prod\n╰─❯ k get cm -oyaml',
  ' ~/shop  main  kubectl get cm',
  '(⎈|prod:shop) ~ % kubectl get cm',
  '{prod} ana $ kubectl get cm',
  '{ana@laptop}$ kubectl get cm',
  'laptop:shop ana$ kubectl get cm',
  'prod: ~/shop $ kubectl get cm -o "jsonpath={.items}"',
  'bash-5.2$ for k in cm; do\n> kubectl get $k -o yaml\n> done',
  '+ kubectl get cm -o yaml',
  '=== configmaps ===',
  '--- configmaps ---',
  '--------',
  '- configmaps -',
  '*** configmaps ***',
  '### configmaps',
  'configmaps',
  'configmaps:',
  'Kind: configmaps',
  'namespace: shop',
  '[configmaps]',
  '```\nAnd the next:\n```yaml',
  'No resources found in shop namespace.',
  'error: the server doesn\'t have a resource type "queues"',
  'bash: kubctl: command not found',
  'Warning: v1 Endpoints is deprecated in v1.33+; use discovery.k8s.io/v1 EndpointSlice',
  'NAME   DATA   AGE\na      1      3h',
  'Name:         a\nNamespace:    shop\nLabels:       app=a\n              tier=b\nAnnotations:  <none>',
  '^C\nreal\t0m0.112s',
  'Script done on 2026-03-01 09:00:00+00:00 [COMMAND_EXIT_CODE="0"]',
];

describe.each(Object.entries(FORMS))('%s are read with this before, between and after them:', (_, print) => {
  test.each(AROUND)('%s', async (text) => {
    const { records } = await readFile(['', ...items.map(print), ''].join(`${text}\n`));
    expect(records).toMatchObject(
      ['a', 'b', 'c'].map((name) => ({ name, finalizers: ['example.com/hold'] })),
    );
  });
});

test('a document that was indented to be pasted is read', async () => {
  const { records } = await readFile(`Here it is:\n\n${yaml(list(items)).replace(/^/gm, '    ')}\nThanks!\n`);
  expect(records).toHaveLength(3);
});

test.each([
  [
    'a line that the terminal wrapped',
    yaml(list(items)).replace('uid-ConfigMap-shop/b', '\n$&'),
    'may have wrapped',
  ],
  ['YAML whose top has scrolled away', yaml(list(items)).split('\n').slice(8).join('\n'), 'top of the file'],
  ['JSON whose top has scrolled away', json(list(items)).split('\n').slice(8).join('\n'), 'top of the file'],
])('%s is an error, never half a list', async (_, text, message) => {
  await expect(readFile(text)).rejects.toThrow(message);
});
