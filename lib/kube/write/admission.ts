import type { ProbeResult } from '@/lib/model/source/source';
import { statusMessage } from '@/lib/kube/connect/errors';

const REFUSALS = [
  { outcome: 'unreachable', pattern: /failed calling webhook "([^"]+)"/ },
  { outcome: 'denied', pattern: /admission webhook "([^"]+)" denied the request/ },
  { outcome: 'denied', pattern: /AdmissionPolicy '([^']+)' (?:with binding '[^']*' )?denied request/ },
] as const;

/** What an answer says about admission. Nothing if the request failed for another reason, such as RBAC. */
export function admissionResultOf(answer: { status: number; body: unknown }): ProbeResult | undefined {
  if (answer.status < 300) return { outcome: 'accepted' };
  const message = statusMessage(answer);
  for (const { outcome, pattern } of REFUSALS) {
    const by = pattern.exec(message)?.[1];
    if (by !== undefined) return { outcome, by, message };
  }
  return undefined;
}
