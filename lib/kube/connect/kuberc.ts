import { accessSync, constants, existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { parseAllDocuments } from 'yaml';
import { decodeText } from '@/lib/model/encoding';
import { fields, items, type Json, text } from './json';

type Environment = Readonly<Record<string, string | undefined>>;

function kubercIn(env: Environment): string | undefined {
  if (env.KUBERC === 'off' || env.KUBECTL_KUBERC?.toLowerCase() === 'false') return undefined;
  if (env.KUBERC) return env.KUBERC;
  const usual = path.join(env.HOME ?? homedir(), '.kube', 'kuberc');
  return existsSync(usual) ? usual : undefined;
}

function preferenceIn(file: string): Json {
  const documents = parseAllDocuments(decodeText(readFileSync(file), file)).map((document) =>
    fields(document.toJS()),
  );
  return (
    documents.find(
      (document) => 'credentialPluginPolicy' in document || 'credentialPluginAllowlist' in document,
    ) ?? {}
  );
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** As Go's `exec.LookPath`. Links are not followed, so an entry allows one name of a program. */
export function lookPath(command: string, env: Environment): string | undefined {
  const folders = /[/\\]/.test(command) ? [''] : (env.PATH ?? '').split(path.delimiter).filter(Boolean);
  const endings = ['', ...(env.PATHEXT?.split(path.delimiter) ?? [])];
  return folders
    .flatMap((folder) => endings.map((ending) => path.resolve(folder, command + ending)))
    .find(isProgram);
}

/** Why the user's kuberc does not let this plugin run. Follows `checkAllowlistLocked` and `ValidatePluginPolicy`. */
export function kubercRefusal(command: string, env: Environment): string | undefined {
  const file = kubercIn(env);
  if (file === undefined) return undefined;
  const { credentialPluginPolicy, credentialPluginAllowlist: list } = preferenceIn(file);
  const policy = text(credentialPluginPolicy) ?? 'AllowAll';
  if (policy === 'DenyAll') return `${file} sets credentialPluginPolicy to DenyAll`;
  if (policy === 'AllowAll' && !list) return undefined;
  if (policy !== 'Allowlist') return `${file} has no valid credentialPluginPolicy`;
  // The field is `name` in kubectl 1.35, and `command` after it.
  const allowed = items(list).flatMap((entry) => text(entry.command) ?? text(entry.name) ?? []);
  const program = lookPath(command, env);
  if (allowed.some((entry) => entry === command || (program && lookPath(entry, env) === program)))
    return undefined;
  return `it is not in the credentialPluginAllowlist of ${file}`;
}
