import { readFileSync } from 'node:fs';

/** A kubeconfig gives each certificate or key as base64, or else as a path. */
export function pemOf(data: string | undefined, file: string | undefined): string | undefined {
  if (data) return Buffer.from(data, 'base64').toString();
  return file ? readFileSync(file, 'utf8') : undefined;
}
