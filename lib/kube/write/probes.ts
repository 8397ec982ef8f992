// Questions to the API server that change nothing.
import type { Hold } from '@/lib/model/diagnosis/hold';
import type { KindInfo } from '@/lib/model/objects/kinds';
import type { Ref } from '@/lib/model/objects/ref';
import { remarkIn } from '@/lib/model/diagnosis/remark';
import type { HoldWant, ProbeResult, ProbeWant } from '@/lib/model/source/source';
import { admissionResultOf } from './admission';
import type { KubeClient, KubeRequest } from '@/lib/kube/connect/client';
import { statusMessage } from '@/lib/kube/connect/errors';
import { fields, texts } from '@/lib/kube/connect/json';
import { objectPath } from '@/lib/kube/connect/paths';
import { readSignals } from '@/lib/kube/watch/signals';

const INVALID = 422;

export interface ProbeContext {
  client: KubeClient;
  kind: KindInfo;
  signal: AbortSignal;
}

function dryRunOn({ kind, signal }: ProbeContext, object: Ref): Omit<KubeRequest, 'method'> {
  return { path: objectPath(kind, object), query: { dryRun: 'All' }, metadataOnly: true, signal };
}

function patch(asking: ProbeContext, object: Ref, body: object[]): ReturnType<KubeClient['request']> {
  return asking.client.request({
    ...dryRunOn(asking, object),
    method: 'PATCH',
    contentType: 'application/json-patch+json',
    body,
  });
}

export async function probe(
  asking: ProbeContext,
  { object, operation }: ProbeWant,
): Promise<ProbeResult | undefined> {
  if (operation === 'UPDATE') return admissionResultOf(await patch(asking, object, []));
  // With a body, the server reads `dryRun` from the body alone.
  const options = { dryRun: ['All'], preconditions: { uid: object.uid }, propagationPolicy: 'Background' };
  const body = { apiVersion: 'v1', kind: 'DeleteOptions', ...options };
  return admissionResultOf(
    await asking.client.request({ ...dryRunOn(asking, object), method: 'DELETE', body }),
  );
}

async function refusalOfRemoval(
  asking: ProbeContext,
  { object, finalizer, index }: HoldWant,
): Promise<Hold['refusal']> {
  const path = `/metadata/finalizers/${index}`;
  const answer = await patch(asking, object, [
    { op: 'test', path, value: finalizer },
    { op: 'remove', path },
  ]);
  const result = admissionResultOf(answer);
  if (result?.outcome === 'denied') return { ...result, outcome: 'denied' };
  if (result?.outcome === 'accepted')
    return texts(fields(answer.body, 'metadata').finalizers).includes(finalizer)
      ? { outcome: 'undone', message: '' }
      : undefined;
  // A patch whose test fails has the same status, and names no field.
  const isInvalid = answer.status === INVALID && statusMessage(answer).includes(' is invalid');
  return isInvalid ? { outcome: 'invalid', message: statusMessage(answer) } : undefined;
}

export async function askAboutHold(asking: ProbeContext, want: HoldWant, mayDryRun: boolean): Promise<Hold> {
  const { client, kind, signal } = asking;
  const [signals, refusal] = await Promise.all([
    readSignals(client, kind, want.object, { signal }),
    mayDryRun && want.index >= 0 ? refusalOfRemoval(asking, want) : undefined,
  ]);
  return { remark: remarkIn(signals, want.since, client.now()), refusal };
}
