/** The live view of a cluster, with a finding open or a list chosen. */
export function livePath(view: {
  cluster: string;
  show?: 'new' | 'accepted';
  finding?: string;
  uid?: string;
}): string {
  const given = Object.entries<string | undefined>(view).flatMap(([key, value]) =>
    value ? [[key, value]] : [],
  );
  return `/?${new URLSearchParams(given).toString()}`;
}
