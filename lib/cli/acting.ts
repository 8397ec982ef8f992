import { setTimeout as sleep } from 'node:timers/promises';
import { Actions } from '@/lib/actions/actions';
import { Recorder } from '@/lib/incidents/recorder';
import { IN_CLUSTER } from '@/lib/kube/connect/kubeconfig';
import { readClusterUid } from '@/lib/kube/watch/cluster-uid';
import type { KeepingOptions } from '@/lib/model/actions/manifest';
import { Storage, type StorageOptions } from '@/lib/storage/storage';
import type { Reading, ReadOptions } from './reading';
import { namingUsers } from '@/lib/history/own-requests';
import { journalOf } from '@/lib/server/cluster-history';

const POLL_MS = 20;

export type ActingOptions = ReadOptions & StorageOptions & KeepingOptions;

/** The actions of a cluster that has been read, with the audit log and the memory that a server on that storage has. */
export async function actingOn(
  { name, engine, client }: Reading,
  options: ActingOptions,
): Promise<{ actions: Actions } & AsyncDisposable> {
  const { readOnly } = options;
  if (!client)
    return { actions: new Actions({ engine, readOnly }), [Symbol.asyncDispose]: () => Promise.resolve() };
  // A write that cannot be recorded is refused, and says why.
  const storage = new Storage(options, () => undefined);
  await storage.open();
  const recorder = new Recorder(storage, {
    name,
    store: engine.store,
    readUid: () => readClusterUid(client),
  });
  recorder.start();
  while (!recorder.isReady) await sleep(POLL_MS);
  const journal = journalOf(storage, engine, recorder, options);
  journal?.start();
  const live = {
    client,
    audit: namingUsers(recorder.audit, journal),
    manifests: recorder.manifestKeeper(options),
  };
  return {
    actions: new Actions({ engine, live, readOnly, context: name === IN_CLUSTER ? undefined : name }),
    async [Symbol.asyncDispose]() {
      await journal?.stop();
      await recorder.stop();
      await storage.close();
    },
  };
}
