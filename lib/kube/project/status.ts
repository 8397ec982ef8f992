import { type Condition, CONVENTIONAL_CONDITIONS, type StatusFacts } from '@/lib/model/objects/facts';
import { count, fields, type Json, text } from '@/lib/kube/connect/json';
import { conditionsOf, word } from './parts';

const MAX_MESSAGE_LENGTH = 300;
/** Argo CD gives an Application's health in a field of its own, and only its errors as conditions. */
const ARGO_HEALTH = new Map([
  ['Healthy', 'True'],
  ['Degraded', 'False'],
  ['Missing', 'False'],
]);

function healthField(status: Json): Condition[] {
  const { status: value, message } = fields(status.health);
  const reason = word(value);
  return reason
    ? [{ type: 'Healthy', status: ARGO_HEALTH.get(reason) ?? 'Unknown', reason, message: text(message) }]
    : [];
}

/** Nothing for a custom resource that reports no condition at all. */
export function statusFacts(object: Json): StatusFacts | undefined {
  const status = fields(object.status);
  const reported = [...conditionsOf(object), ...healthField(status)];
  if (reported.length === 0) return undefined;
  const generation = count(fields(object.metadata).generation) ?? 0;
  return {
    type: 'status',
    conditions: reported
      .filter(({ type }) => CONVENTIONAL_CONDITIONS.includes(type))
      .map((condition) => ({ ...condition, message: condition.message?.slice(0, MAX_MESSAGE_LENGTH) })),
    isBehind: (count(status.observedGeneration) ?? generation) < generation || undefined,
  };
}
