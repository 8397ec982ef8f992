// Readers for JSON of unknown shape. What has the wrong type reads as absent, so odd input never throws.

export type Json = Readonly<Record<string, unknown>>;

const NO_FIELDS: Json = Object.freeze({});

export function isJson(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The object at the end of a path of keys, or an empty one. */
export function fields(value: unknown, ...path: string[]): Json {
  let current = value;
  for (const key of path) current = isJson(current) ? current[key] : undefined;
  return isJson(current) ? current : NO_FIELDS;
}

export function items(value: unknown): Json[] {
  return Array.isArray(value) ? value.filter(isJson) : [];
}

/** An empty string is absent, as it is to Kubernetes. Unquoted YAML turns some strings into numbers. */
export function text(value: unknown): string | undefined {
  if (typeof value === 'string') return value || undefined;
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : undefined;
}

export function texts(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];
}

export function count(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isFinite(value) ? value : undefined;
}

/** Milliseconds since the epoch. */
export function time(value: unknown): number | undefined {
  if (value instanceof Date) return count(value.getTime());
  return typeof value === 'string' ? count(Date.parse(value)) : undefined;
}

/** Nothing if it is not JSON. The parser's own error is dropped, because it quotes the input. */
export function parseJson(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}
