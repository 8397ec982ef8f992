import type { BodyOf, Endpoint, ParamsOf, QueryOf } from '@/lib/model/api/endpoint';
import type { Visitor } from './visitor';

/** A request, parsed as its endpoint says, and who sent it. */
export interface Call<E extends Endpoint> extends Visitor {
  request: Request;
  params: ParamsOf<E>;
  query: QueryOf<E>;
  body: BodyOf<E>;
}
