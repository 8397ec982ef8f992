/** Those with the highest score. */
export function best<Item>(items: readonly Item[], score: (item: Item) => number | boolean): Item[] {
  const most = Math.max(...items.map((item) => Number(score(item))));
  return items.filter((item) => Number(score(item)) === most);
}
