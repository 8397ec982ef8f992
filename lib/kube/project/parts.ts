// Shapes that recur in the spec and status of many kinds.
import type { Condition, LabelSelector, ServiceName } from '@/lib/model/objects/facts';
import { fields, isJson, items, type Json, text, texts } from '@/lib/kube/connect/json';
import { shared } from './pool';

/** For words that recur from object to object. */
export function word(value: unknown): string | undefined {
  return shared(text(value));
}

export function words(value: unknown): string[] {
  return texts(value).map(shared);
}

/** What stands at the end of a path of keys, through any lists on the way. */
export function valuesAt(object: Json, path: string): unknown[] {
  return path
    .split('.')
    .reduce<unknown[]>((values, key) => values.flatMap((value) => fields(value)[key] ?? []), [object]);
}

export function conditionOf(condition: Json): Condition {
  return {
    type: word(condition.type) ?? '',
    status: word(condition.status) ?? '',
    reason: word(condition.reason),
    message: text(condition.message),
  };
}

export function conditionsOf(object: Json): Condition[] {
  return items(fields(object.status).conditions).map(conditionOf);
}

export function conditionNamed(object: Json, type: string): Condition | undefined {
  const found = items(fields(object.status).conditions).find((condition) => condition.type === type);
  return found && conditionOf(found);
}

export function serviceNameOf(value: unknown): ServiceName | undefined {
  return isJson(value) ? { namespace: word(value.namespace) ?? '', name: word(value.name) ?? '' } : undefined;
}

export function selectorOf(value: unknown): LabelSelector | undefined {
  if (!isJson(value)) return undefined;
  const selector: LabelSelector = {};
  if (isJson(value.matchLabels)) {
    const labels = Object.entries(value.matchLabels);
    selector.matchLabels = Object.fromEntries(labels.map(([key, label]) => [key, word(label) ?? '']));
  }
  if (Array.isArray(value.matchExpressions)) {
    selector.matchExpressions = items(value.matchExpressions).map(({ key, operator, values }) => ({
      key: word(key) ?? '',
      operator: word(operator) ?? '',
      values: words(values),
    }));
  }
  return selector;
}
