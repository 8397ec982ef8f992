// Words that so many programs share that they identify none.
const GENERIC_WORDS = new Set(
  `agent app apps bin binary client cmd controller controllers ctrl daemon debug default election entrypoint exe finalizer finalizers go http io java k8s kube
   kubernetes leader lock main manager operator provider python reconciler run runtime server service system unknown v1 v2 worker x`.split(
    /\s+/,
  ),
);

function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z])([A-Z])/g, '$1-$2')
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter(Boolean);
}

/** The words that tell one controller from another: `db` of `db-operator`, and none of `manager`. */
export function tellingWordsOf(name: string): string[] {
  return wordsOf(name).filter((word) => !GENERIC_WORDS.has(word));
}

function contains(words: string[], run: string[]): boolean {
  return run.length > 0 && `-${words.join('-')}-`.includes(`-${run.join('-')}-`);
}

/** `prod-db-operator-leader` bears `db-operator`; `db` does not. */
export function bears(name: string, borne: string): boolean {
  return contains(wordsOf(name), wordsOf(borne));
}

/** A name of one word is surely borne only with no other telling word: `csi-provisioner` is not `provisioner`. */
export function bearsSurely(name: string, borne: string): boolean {
  return bears(name, borne) && (wordsOf(borne).length > 1 || tellingWordsOf(name).length === 1);
}

/** `db-controller-manager` resembles `db-operator`, and so does `db`: too loose to identify anyone alone. */
export function resembles(name: string, other: string): boolean {
  return contains(tellingWordsOf(name), tellingWordsOf(other));
}

/** What the first `*` of a pattern stands for in `text` (`''` without one), or nothing if it does not match. */
export function matchGlob(pattern: string, text: string): string | undefined {
  if (!pattern.includes('*')) return pattern === text ? '' : undefined;
  const literals = pattern.split('*').map((literal) => literal.replace(/[^\w]/g, '\\$&'));
  return new RegExp(`^${literals.join('(.*)')}$`).exec(text)?.[1];
}
