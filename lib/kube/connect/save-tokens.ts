import { readFile, rm, writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { isMap, isSeq } from 'yaml';
import { documentIn } from './kubeconfig-file';
import type { OidcTokens } from './oidc-provider';

const LOCK_ATTEMPTS = 20;
const LOCK_PAUSE = 50;

/** The file that kubectl makes while it changes a kubeconfig. */
async function takeLock(lock: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      await writeFile(lock, '', { flag: 'wx' });
      return;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST' || attempt === LOCK_ATTEMPTS) throw error;
      await sleep(LOCK_PAUSE);
    }
  }
}

/** Writes a user's new tokens back, as kubectl does: the refresh token that the file holds may be spent. */
export async function saveTokens(file: string, userName: string, tokens: OidcTokens): Promise<void> {
  const lock = `${file}.lock`;
  await takeLock(lock);
  try {
    const document = documentIn(await readFile(file), file);
    const users = document.get('users');
    const entry = (isSeq(users) ? users.items : [])
      .filter(isMap)
      .find((user) => String(user.get('name')) === userName);
    if (!entry || document.errors.length > 0) throw new Error('it has changed meanwhile');
    for (const [key, value] of Object.entries(tokens))
      entry.setIn(['user', 'auth-provider', 'config', key], value);
    const isJson = isMap(document.contents) && document.contents.flow === true;
    // In place, which keeps its mode and owner, and any link or mount that leads to it.
    await writeFile(
      file,
      isJson ? `${JSON.stringify(document, null, 2)}\n` : document.toString({ lineWidth: 0 }),
    );
  } finally {
    await rm(lock, { force: true });
  }
}
