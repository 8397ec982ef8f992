// Words that so many programs share that they identify none.
const GENERIC_WORDS = new Set(
  `agent app apps bin binary client cmd controller controllers ctrl daemon debug default elect election entrypoint exe finalizer finalizers go http io java k8s
   kube kubernetes leader lock main manager operator provider python reconciler run runtime sa server service system unknown v1 v2 worker x`.split(
    /\s+/,
  ),
);

export function wordsOf(name: string): string[] {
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

/** `prod-db-operator-leader` bears `db-operator`; `db` does not. */
export function bears(name: string, borne: string): boolean {
  const run = wordsOf(borne);
  return run.length > 0 && `-${wordsOf(name).join('-')}-`.includes(`-${run.join('-')}-`);
}

/** What the first `*` of a pattern stands for in `text` (`''` without one), or nothing if it does not match. */
export function matchGlob(pattern: string, text: string): string | undefined {
  const star = pattern.indexOf('*');
  if (star < 0) return pattern === text ? '' : undefined;
  if (!text.startsWith(pattern.slice(0, star))) return undefined;
  const literals = pattern.split('*').map((literal) => literal.replace(/[^\w]/g, '\\$&'));
  return new RegExp(`^${literals.join('(.*)')}$`).exec(text)?.[1];
}
