import type { KindEdge } from '@/lib/model/api/summaries';

type Ends = Pick<KindEdge, 'owner' | 'dependent'>;

/** As it stands in the URL. */
export function edgeId({ owner, dependent }: Ends): string {
  return `${owner}:${dependent}`;
}

export function endsOf(id: string): Ends | undefined {
  const [owner, dependent] = id.split(':');
  return owner && dependent ? { owner, dependent } : undefined;
}
