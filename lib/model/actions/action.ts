import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';

export const MAX_TARGETS = 5000;

const uid = z.string().min(1).max(128);
const uids = z.array(uid).min(1).max(MAX_TARGETS);

const propagationSchema = z.enum(['Background', 'Foreground', 'Orphan']);
export type Propagation = z.infer<typeof propagationSchema>;

export const actionSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('remove-finalizer'), uids, finalizer: z.string().min(1).max(512) }),
  z.object({
    type: z.literal('adopt'),
    uids,
    ownerUid: uid,
    controller: z.boolean(),
    blockOwnerDeletion: z.boolean(),
    /** The UID in an invalid reference that the new one replaces in the same write. */
    replaces: uid.optional(),
  }),
  z.object({ type: z.enum(['release', 'unblock']), uids, ownerUid: uid }),
  z.object({ type: z.literal('delete'), uids, propagation: propagationSchema }),
  /** Puts back the references and finalizers that an update stripped. */
  z.object({ type: z.literal('restore'), uids }),
]);
export type Action = z.infer<typeof actionSchema>;

export const actionTypeSchema = z.enum(
  actionSchema.options.flatMap(({ shape: { type } }) => ('options' in type ? type.options : type.value)),
);

/** An action that diagnosis offers, with the words for its button. */
export const fixSchema = reveals('targets', z.object({ label: z.string(), action: actionSchema }));
export type Fix = z.infer<typeof fixSchema>;
