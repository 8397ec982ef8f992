import { z } from 'zod';
import { ownerReferenceSchema } from '@/lib/model/objects/record';
import { refSchema } from '@/lib/model/objects/ref';

/** What one observed update did to an object's owners, finalizers, deletion or status. Absent lists are empty. */
export const changeSchema = z.object({
  object: refSchema,
  /** With the UID and `removed`, this identifies the change whoever observed it. */
  resourceVersion: z.string(),
  at: z.number(),
  /** The field manager that wrote it, where the update shows one. */
  manager: z.string().optional(),
  /** For a removed finalizer: the field manager that had just written to the object, after its deletion began. */
  lastWriter: z.string().optional(),
  /** The object was terminating before this change. */
  terminating: z.boolean().optional(),
  deletionBegan: z.boolean().optional(),
  removed: z.boolean().optional(),
  /** It was removed while it had references, none of which matched an owner. */
  ownerless: z.boolean().optional(),
  /** Seen only by comparing two lists, so it happened at some time before `at`. */
  inferred: z.boolean().optional(),
  ownersAdded: z.array(ownerReferenceSchema).optional(),
  ownersRemoved: z.array(ownerReferenceSchema).optional(),
  finalizersAdded: z.array(z.string()).optional(),
  finalizersRemoved: z.array(z.string()).optional(),
  /** The managers that had written the removed owners and finalizers. */
  undone: z.array(z.string()).optional(),
  /** Status fields that `manager` overwrote while another manager held them. */
  statusTaken: z.object({ from: z.string(), fields: z.array(z.string()) }).optional(),
  /** For a workload that was removed: the ServiceAccount that it ran as. */
  serviceAccount: z.string().optional(),
  /** For a StatefulSet that was removed: the names of its claim templates. */
  claimTemplates: z.array(z.string()).optional(),
  /** For a removed record of a Helm release: that release's name. */
  recordedRelease: z.string().optional(),
});
export type Change = z.infer<typeof changeSchema>;

/** A write by Ownerscope, so that its effect is not taken for a controller's. */
export interface OwnWrite {
  uid: string;
  at: number;
  finalizer?: string;
  ownerUid?: string;
}
