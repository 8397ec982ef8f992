import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { Document, isPair, isScalar, parseAllDocuments, visit } from 'yaml';
import { z } from 'zod';
import { decodeText } from '@/lib/model/encoding';
import { messageOf, Problem } from '@/lib/model/errors/problem';

const HEADING = ['apiVersion', 'kind', 'preferences'];
/** Where a value may be a boolean. */
const SWITCHES = ['insecure-skip-tls-verify', 'disable-compression', 'provideClusterInfo', 'extension'];

/** To Go, an empty value is an absent one. */
function optional<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> {
  return z.preprocess((value) => (value === null || value === '' ? undefined : value), schema.optional());
}

const optionalText = optional(z.string()).optional();
const optionalSwitch = optional(z.boolean()).optional();

const clusterSchema = z.object({
  server: optionalText,
  'certificate-authority': optionalText,
  'certificate-authority-data': optionalText,
  'insecure-skip-tls-verify': optionalSwitch,
  'tls-server-name': optionalText,
  'proxy-url': optionalText,
  'disable-compression': optionalSwitch,
  extensions: z.array(z.object({ name: optionalText, extension: z.unknown().optional() })).nullish(),
});
export type ClusterEntry = z.infer<typeof clusterSchema>;

const execSchema = z.object({
  apiVersion: optionalText,
  command: optionalText,
  args: z.array(z.string()).nullish(),
  env: z.array(z.object({ name: z.string(), value: optionalText })).nullish(),
  installHint: optionalText,
  provideClusterInfo: optionalSwitch,
  interactiveMode: optionalText,
});
export type ExecEntry = z.infer<typeof execSchema>;

const authProviderSchema = z.object({
  name: z.string().default(''),
  config: z.record(z.string(), optionalText).nullish(),
});
export type AuthProviderEntry = z.infer<typeof authProviderSchema>;

const userSchema = z.object({
  token: optionalText,
  tokenFile: optionalText,
  'client-certificate': optionalText,
  'client-certificate-data': optionalText,
  'client-key': optionalText,
  'client-key-data': optionalText,
  username: optionalText,
  password: optionalText,
  exec: execSchema.nullish(),
  'auth-provider': authProviderSchema.nullish(),
  as: optionalText,
  'as-uid': optionalText,
  'as-groups': z.array(z.string()).nullish(),
  'as-user-extra': z.record(z.string(), z.array(z.string())).nullish(),
});
export type UserEntry = z.infer<typeof userSchema>;

const contextSchema = z.object({ cluster: optionalText, user: optionalText, namespace: optionalText });

const fileSchema = z.object({
  'current-context': optionalText,
  clusters: z.array(z.object({ name: optionalText, cluster: clusterSchema.nullish() })).nullish(),
  users: z.array(z.object({ name: optionalText, user: userSchema.nullish() })).nullish(),
  contexts: z.array(z.object({ name: optionalText, context: contextSchema.nullish() })).nullish(),
});
export type KubeconfigFile = z.infer<typeof fileSchema> & { path?: string };

/** What came through a pipe, which can be read only once. */
const piped = new Map<string, Buffer>();

function bytesOf(file: string): Buffer {
  const bytes = piped.get(file) ?? readFileSync(file);
  if (!piped.has(file) && !statSync(file).isFile()) piped.set(file, bytes);
  return bytes;
}

/** As kubectl reads it: the first document, in UTF-8 or UTF-16. */
export function documentIn(bytes: Uint8Array, file: string): Document {
  // To YAML a lone CR ends a line, and to this parser it does not.
  const source = decodeText(bytes, `The kubeconfig ${file}`, 500).replaceAll(/\r\n?/g, '\n');
  return parseAllDocuments(source, { uniqueKeys: false, merge: true })[0] ?? new Document();
}

/** kubectl reads YAML 1.1, in which `yes` and `off` are booleans. Any other field is text, so `007` stays as written. */
function retypeScalars(document: Document): void {
  visit(document, {
    Scalar(key, node, ancestors) {
      const isSwitch = ancestors.some(
        (above) => isPair(above) && isScalar(above.key) && SWITCHES.includes(String(above.key.value)),
      );
      if (key === 'key' || node.type !== 'PLAIN' || node.value === null) return;
      if (!isSwitch) node.value = node.source;
      else if (/^(y|yes|on)$/i.test(node.source ?? '')) node.value = true;
      else if (/^(n|no|off)$/i.test(node.source ?? '')) node.value = false;
    },
  });
}

/** Paths in a kubeconfig are relative to the file that holds them. */
function anchorPaths({ clusters, users }: KubeconfigFile, folder: string): void {
  for (const { cluster } of clusters ?? []) {
    if (cluster?.['certificate-authority']) {
      cluster['certificate-authority'] = path.resolve(folder, cluster['certificate-authority']);
    }
  }
  for (const { user } of users ?? []) {
    for (const key of ['tokenFile', 'client-certificate', 'client-key'] as const) {
      if (user?.[key]) user[key] = path.resolve(folder, user[key]);
    }
    if (user?.exec?.command && /[/\\]/.test(user.exec.command))
      user.exec.command = path.resolve(folder, user.exec.command);
  }
}

/** Its errors give a place and never quote the file, which holds credentials. */
export function readKubeconfigFile(file: string): KubeconfigFile {
  const broken = (why: string): Problem => new Problem(500, `The kubeconfig ${file} ${why}.`);
  let bytes: Buffer;
  try {
    bytes = bytesOf(file);
  } catch (error) {
    throw broken(`cannot be read: ${messageOf(error)}`);
  }
  const document = documentIn(bytes, file);
  const [mistake] = document.errors;
  if (mistake) throw broken(`is not valid YAML at line ${mistake.linePos?.[0].line ?? 1}`);
  retypeScalars(document);
  let content: unknown;
  try {
    content = document.toJS() ?? {};
  } catch {
    throw broken('is not valid YAML: an alias cannot be resolved');
  }
  const { data, error } = fileSchema.safeParse(content);
  if (!data) {
    const [issue] = error.issues;
    throw broken(`is not valid at ${issue?.path.join('.') || 'its top level'}: ${issue?.message ?? ''}`);
  }
  if (
    Object.keys(data).length === 0 &&
    Object.keys(content as object).some((key) => !HEADING.includes(key))
  ) {
    throw broken('has no clusters, users or contexts, so it is some other kind of file');
  }
  anchorPaths(data, path.dirname(path.resolve(file)));
  return { ...data, path: file };
}
