// A token goes with its account, with no reference between them: `syncSecret` in pkg/controller/serviceaccount.
import type { Context } from '@/lib/graph/context';
import { TOKEN_ACCOUNT, TOKEN_ACCOUNT_UID } from '@/lib/model/objects/annotations';
import { SECRET, SERVICE_ACCOUNT } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { isGone } from './events';
import type { Reconciler } from './rule';

function hasLostItsAccount({ graph }: Context, { namespace, annotations }: ObjectRecord): boolean {
  const name = annotations[TOKEN_ACCOUNT];
  return (
    name !== undefined &&
    graph.isLive(SERVICE_ACCOUNT, namespace) &&
    !graph.named(SERVICE_ACCOUNT, namespace, name)
  );
}

export const token: Reconciler = {
  watch: ({ context }, event) =>
    isGone(event, SERVICE_ACCOUNT)
      ? context.graph.indexed('tokens', `${event.before.namespace ?? ''}/${event.before.name}`)
      : [],

  // Metadata does not tell a Secret's type, but the controller stamps every real token with its account's UID.
  reconcile(client, secret) {
    if (TOKEN_ACCOUNT_UID in secret.annotations || client.maybe()) client.delete(secret);
  },

  backlog: (context) => context.graph.ofKind(SECRET).filter((secret) => hasLostItsAccount(context, secret)),
};
