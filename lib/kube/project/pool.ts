/**
 * Hands out one shared value for each key, so that what many records repeat is held once. It keeps two
 * generations and forgets the older when the newer is full: forgetting costs some sharing, never correctness.
 */
export class Pool<Value> {
  private recent = new Map<string, Value>();
  private older = new Map<string, Value>();

  constructor(private readonly generationSize: number) {}

  share(key: string, make: (key: string) => Value): Value {
    let value = this.recent.get(key);
    if (value !== undefined) return value;
    value = this.older.get(key) ?? make(key);
    if (this.recent.size >= this.generationSize)
      [this.older, this.recent] = [this.recent, new Map<string, Value>()];
    this.recent.set(key, value);
    return value;
  }
}

export const EMPTY: readonly never[] = Object.freeze([]);

const strings = new Pool<string>(8192);
const lists = new Pool<readonly string[]>(1024);
const itself = (key: string): string => key;

export function shared<Text extends string | undefined>(value: Text): Text {
  return value === undefined ? value : (strings.share(value, itself) as Text);
}

export function sharedList(values: readonly string[]): readonly string[] {
  return values.length === 0 ? EMPTY : lists.share(values.join('\0'), () => values.map(shared));
}
