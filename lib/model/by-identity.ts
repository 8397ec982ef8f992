/** Computes once for each object, and forgets it with the object. */
export function byIdentity<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => {
    if (!values.has(key)) values.set(key, compute(key));
    return values.get(key) as Value;
  };
}

/**
 * As `byIdentity`, for a value that follows from a list of inputs: it is computed again only once one of them is
 * another. It is forgotten with the first input.
 */
export class ByInputs<Value> {
  private readonly known = new WeakMap<object, { inputs: readonly unknown[]; value: Value }>();

  get(inputs: readonly unknown[], compute: () => Value): Value {
    const [first] = inputs;
    if (typeof first !== 'object' || first === null) return compute();
    const last = this.known.get(first);
    if (last?.inputs.length === inputs.length && last.inputs.every((input, index) => input === inputs[index]))
      return last.value;
    const value = compute();
    this.known.set(first, { inputs, value });
    return value;
  }
}
