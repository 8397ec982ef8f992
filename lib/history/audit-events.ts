// Reads Kubernetes' audit events: `Event` in k8s.io/apiserver/pkg/apis/audit/v1.
import { USER_AGENT } from '@/lib/kube/connect/client';
import { count, fields, isJson, text, texts, time } from '@/lib/kube/connect/json';
import type { DeletionRequest } from '@/lib/model/history/deletion';
import { isFollower } from './requesters';
import { OWN_CLIENT } from './own-requests';

/** A user agent is whatever the client says. */
const MAX_TEXT = 256;

function short(value: unknown): string | undefined {
  return text(value)?.slice(0, MAX_TEXT) || undefined;
}

/** Whether a line of an audit log is worth parsing. Most are not. */
export function mayBeRequest(line: string): boolean {
  return /"(delete|deletecollection|eviction)"/.test(line);
}

/** Nothing unless it is a deletion that the API server carried out. No body is kept. */
export function requestOf(raw: unknown): DeletionRequest | undefined {
  const event = fields(raw);
  const { resource, apiGroup, namespace, name, subresource } = fields(event.objectRef);
  const isEviction = event.verb === 'create' && subresource === 'eviction';
  const isDeletion = ['delete', 'deletecollection'].includes(text(event.verb) ?? '') && !subresource;
  const code = count(fields(event.responseStatus).code) ?? 0;
  if (!(isEviction || isDeletion) || event.stage !== 'ResponseComplete' || code < 200 || code > 299)
    return undefined;

  const query = new URLSearchParams(text(event.requestURI)?.split('?')[1]);
  const options = isEviction ? fields(event.requestObject, 'deleteOptions') : fields(event.requestObject);
  if (query.has('dryRun') || texts(options.dryRun).length > 0) return undefined;

  const [id, at, plural] = [short(event.auditID), time(event.requestReceivedTimestamp), short(resource)];
  const [signedIn, impersonated] = [event.user, event.impersonatedUser].map((one) =>
    short(fields(one).username),
  );
  const user = impersonated ?? signedIn;
  if (!id || at === undefined || !plural || !user) return undefined;
  const orphans = options.orphanDependents === true ? 'Orphan' : undefined;
  const by = {
    user,
    impersonator: impersonated && signedIn,
    // Our own write is on record twice, and either may be matched first.
    client: event.userAgent === USER_AGENT ? OWN_CLIENT : short(event.userAgent),
    at,
    propagation: short(options.propagationPolicy) ?? orphans ?? short(query.get('propagationPolicy')),
    isEviction: isEviction || undefined,
  };
  if (isFollower(by)) return undefined;
  return {
    // A client may choose its audit id, and so use one twice.
    id: `${id} ${at}`,
    resource: [plural, short(apiGroup)].filter(Boolean).join('.'),
    place: short(namespace) ?? '',
    name: event.verb === 'deletecollection' ? '' : (short(name) ?? ''),
    answeredAt: time(event.stageTimestamp) ?? at,
    isSure: isJson(event.requestObject),
    by,
  };
}
