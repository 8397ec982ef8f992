import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parseDocument } from 'yaml';
import { z } from 'zod';
import { decodeText } from '@/lib/model/encoding';
import { messageOf, Problem } from '@/lib/model/errors/problem';

const HEADING = ['apiVersion', 'kind', 'preferences'];

const optionalText = z.string().nullish();
const optionalTexts = z.array(z.string()).nullish();

const clusterSchema = z.object({
  server: optionalText,
  'certificate-authority': optionalText,
  'certificate-authority-data': optionalText,
  'insecure-skip-tls-verify': z.boolean().nullish(),
  'tls-server-name': optionalText,
  'proxy-url': optionalText,
});
export type ClusterEntry = z.infer<typeof clusterSchema>;

const execSchema = z.object({
  apiVersion: optionalText,
  command: z.string(),
  args: z.array(z.coerce.string()).nullish(),
  env: z.array(z.object({ name: z.string(), value: z.coerce.string() })).nullish(),
  installHint: optionalText,
  provideClusterInfo: z.boolean().nullish(),
});
export type ExecEntry = z.infer<typeof execSchema>;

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
  'auth-provider': z.unknown().optional(),
  as: optionalText,
  'as-uid': optionalText,
  'as-groups': optionalTexts,
});
export type UserEntry = z.infer<typeof userSchema>;

const name = z.coerce.string();
const contextSchema = z.object({ cluster: name.nullish(), user: name.nullish(), namespace: name.nullish() });

const fileSchema = z.object({
  'current-context': name.nullish(),
  clusters: z.array(z.object({ name, cluster: clusterSchema.nullish() })).nullish(),
  users: z.array(z.object({ name, user: userSchema.nullish() })).nullish(),
  contexts: z.array(z.object({ name, context: contextSchema.nullish() })).nullish(),
});
export type KubeconfigFile = z.infer<typeof fileSchema>;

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
    if (user?.exec && /[/\\]/.test(user.exec.command))
      user.exec.command = path.resolve(folder, user.exec.command);
  }
}

/** Its errors give a place and never quote the file, which holds credentials. */
export function readKubeconfigFile(file: string): KubeconfigFile {
  const broken = (why: string): Problem => new Problem(500, `The kubeconfig ${file} ${why}.`);
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    throw broken(`cannot be read: ${messageOf(error)}`);
  }
  const source = decodeText(bytes, `The kubeconfig ${file}`, 500);
  const document = parseDocument(source, { uniqueKeys: false, merge: true });
  const [mistake] = document.errors;
  if (mistake) throw broken(`is not valid YAML at line ${mistake.linePos?.[0].line ?? 1}`);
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
  return data;
}
