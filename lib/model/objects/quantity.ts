const PREFIXES = 'KMGTPE';

/** Of a quantity such as `10Gi`, `500M` or `1e9`. */
function bytesOf(quantity: string): number | undefined {
  const [, number, prefix = '', binary] = /^([\d.]+(?:e\d+)?)(?:([kKMGTPE])(i)?)?$/.exec(quantity) ?? [];
  const power = prefix === '' ? 0 : PREFIXES.indexOf(prefix.toUpperCase()) + 1;
  return number === undefined ? undefined : Number(number) * (binary ? 1024 : 1000) ** power;
}

/** Their sum in binary units, as `1.5Ti`. Nothing if any of them is unknown. */
export function totalSize(quantities: readonly (string | undefined)[]): string | undefined {
  if (quantities.length === 1) return quantities[0];
  const total = quantities.reduce((sum, quantity) => sum + (bytesOf(quantity ?? '') ?? NaN), 0);
  if (!(total > 0)) return undefined;
  const power = Math.min(Math.max(1, Math.floor(Math.log2(total) / 10)), PREFIXES.length);
  return `${Number((total / 1024 ** power).toFixed(1))}${PREFIXES.charAt(power - 1)}i`;
}
