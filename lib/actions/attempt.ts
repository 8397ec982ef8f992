import { isApplied, type Write } from '@/lib/model/actions/edit';
import { admissionResultOf } from '@/lib/kube/write/admission';
import type { KubeResponse } from '@/lib/kube/connect/client';
import { NoAnswer, statusMessage, statusOf } from '@/lib/kube/connect/errors';
import { fields, items } from '@/lib/kube/connect/json';
import { messageOf } from '@/lib/model/errors/problem';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { code, quote, say, type Sentence } from '@/lib/model/text/sentence';
import type { ApiServer } from '@/lib/kube/write/api-server';
import { strandedRefusal } from './assess';

/** A guard fails whenever somebody else moves an entry, which a busy object can do several times running. */
const ATTEMPTS = 10;

export type Attempt =
  | { state: 'accepted'; answer: KubeResponse }
  /** `lost`: it may or may not have taken effect. `changed`: the object is no longer as planned. */
  | { state: 'refused' | 'changed' | 'lost'; why: Sentence; forbidden?: boolean; webhook?: string };

function isGuardFailure(answer: KubeResponse): boolean {
  const namesFields = items(fields(answer.body, 'details').causes).length > 0;
  return !admissionResultOf(answer) && (answer.status === 409 || (answer.status === 422 && !namesFields));
}

function alreadyGone(target: ObjectRecord): Attempt {
  return { state: 'changed', why: say`${target} has already gone.` };
}

function failureOf(answer: KubeResponse, target: ObjectRecord): Attempt {
  const words = quote(statusMessage(answer), target);
  const admission = admissionResultOf(answer);
  if (admission && admission.outcome !== 'accepted') {
    const why =
      admission.outcome === 'unreachable'
        ? say`The admission webhook ${code(admission.by)} cannot be reached, so the API server refuses: ${words}. Restore the webhook, or delete its configuration if it is a leftover.`
        : say`The admission webhook or policy ${code(admission.by)} refuses: ${words}. Exempt this change from it first.`;
    return { state: 'refused', why, webhook: admission.by };
  }
  if (answer.status === 404) {
    const lacksNamespace =
      target.namespace !== undefined && fields(answer.body, 'details').kind === 'namespaces';
    return lacksNamespace ? { state: 'refused', why: strandedRefusal(target) } : alreadyGone(target);
  }
  if (answer.status === 403) {
    return {
      state: 'refused',
      forbidden: true,
      why: say`The API server does not give permission: ${words}.`,
    };
  }
  return answer.status >= 500
    ? { state: 'lost', why: say`The API server answered ${answer.status}: ${words}.` }
    : { state: 'refused', why: say`The API server refuses: ${words}.` };
}

/** Why the write no longer makes sense for the object as it was read again. */
function changeIn(fresh: ObjectRecord, { target, edit }: Write): Sentence | undefined {
  if (fresh.uid !== target.uid)
    return say`${target} has been replaced by another object of that name, which was left alone.`;
  if (edit.type === 'delete') return undefined;
  if (isApplied(fresh, edit)) return say`Somebody else has already made this change to ${target}.`;
  return edit.addOwners && isTerminating(fresh) ? say`${target} has begun terminating.` : undefined;
}

/** Sends a write or its dry run. When a guard fails it reads the object, and aims again if only positions moved. */
export async function attempt(
  api: ApiServer,
  planned: Write,
  send: (write: Write) => Promise<KubeResponse>,
): Promise<Attempt> {
  let write = planned;
  for (let count = 1; count <= ATTEMPTS; count += 1) {
    let answer: KubeResponse;
    try {
      answer = await send(write);
    } catch (error) {
      if (statusOf(error) === 404) return alreadyGone(planned.target);
      const isLost = error instanceof NoAnswer && error.mayHaveBeenSent;
      return {
        state: isLost ? 'lost' : 'refused',
        why: say`${isLost ? 'No answer came' : 'Nothing was sent'}: ${messageOf(error)}`,
      };
    }
    if (answer.status < 300) return { state: 'accepted', answer };
    if (!isGuardFailure(answer)) return failureOf(answer, write.target);

    const fresh = await api.read(write.target).catch(() => null);
    if (fresh === null) break;
    if (!fresh) return alreadyGone(planned.target);
    const why = changeIn(fresh, planned);
    if (why) return { state: 'changed', why };
    if (fresh.resourceVersion === write.target.resourceVersion && count > 1) return failureOf(answer, fresh);
    write = { ...planned, target: fresh };
  }
  return {
    state: 'changed',
    why: say`${planned.target} kept changing under the write, which was not applied. Try again.`,
  };
}
