import type { LabelSelector } from './facts';
import type { Labels } from './record';

/** As in Kubernetes, an absent or empty selector matches everything. */
export function selects(selector: LabelSelector | undefined, labels: Labels): boolean {
  const valueOf = (key: string): string | undefined => (Object.hasOwn(labels, key) ? labels[key] : undefined);
  return (
    Object.entries(selector?.matchLabels ?? {}).every(([key, value]) => valueOf(key) === value) &&
    (selector?.matchExpressions ?? []).every(({ key, operator, values = [] }) => {
      const value = valueOf(key);
      if (operator === 'Exists') return value !== undefined;
      if (operator === 'DoesNotExist') return value === undefined;
      return (value !== undefined && values.includes(value)) === (operator === 'In');
    })
  );
}

const KEY = String.raw`[A-Za-z0-9][\w./-]*`;
const EQUALITY = new RegExp(String.raw`^(${KEY})\s*(!=|==?)\s*([\w.-]*)$`);
const SET = new RegExp(String.raw`^(${KEY})\s+(in|notin)\s*\(([\w\s.,-]*)\)$`);
const EXISTENCE = new RegExp(String.raw`^(!?)\s*(${KEY})$`);

type Requirement = NonNullable<LabelSelector['matchExpressions']>[number];

function requirementOf(text: string): Requirement | undefined {
  const [, key, sign = '', values = ''] = EQUALITY.exec(text) ?? SET.exec(text) ?? [];
  if (key) {
    const operator = ['!=', 'notin'].includes(sign) ? 'NotIn' : 'In';
    return { key, operator, values: values.split(',').map((value) => value.trim()) };
  }
  const [, not, bare] = EXISTENCE.exec(text) ?? [];
  return bare ? { key: bare, operator: not ? 'DoesNotExist' : 'Exists' } : undefined;
}

/** As `kubectl -l` takes it: `app=web,tier in (a,b),!canary`. Nothing if it is not valid. */
export function parseSelector(text: string): LabelSelector | undefined {
  const requirements = text.split(/,(?![^(]*\))/).map((part) => requirementOf(part.trim()));
  return requirements.every((one) => one !== undefined) ? { matchExpressions: requirements } : undefined;
}
