import type { AuditIntent, AuditLog } from '@/lib/model/actions/audit';
import { placeOf } from '@/lib/model/objects/kinds';
import { groupKindOf } from '@/lib/model/objects/ref';
import type { Journal } from './journal';

export const OWN_CLIENT = 'Ownerscope';

/** The same audit log, which also tells the journal who deleted what through Ownerscope. */
export function namingUsers(audit: AuditLog, journal: Journal | undefined): AuditLog {
  if (!journal) return audit;
  const { now } = journal.departures;
  const inFlight = new Map<string, AuditIntent & { at: number }>();
  return {
    wasDoneByAnother: (id) => audit.wasDoneByAnother(id),
    async begin(intent, ownWrites) {
      const id = await audit.begin(intent, ownWrites);
      if (intent.action.type === 'delete') inFlight.set(id, { ...intent, at: Math.round(now()) });
      return id;
    },
    async complete(id, result) {
      const intent = inFlight.get(id);
      inFlight.delete(id);
      if (intent && result.outcome === 'done') {
        const { object, user, action, at } = intent;
        const place = placeOf({ ...object, groupKind: groupKindOf(object) });
        const by = { user, client: OWN_CLIENT, at, propagation: action.propagation };
        const { name, uid } = object;
        // The audit log has it in any case.
        await journal
          .addRequests([{ id, resource: '', place, name, uid, answeredAt: now(), isSure: true, by }])
          .catch(() => undefined);
      }
      return audit.complete(id, result);
    },
  };
}
