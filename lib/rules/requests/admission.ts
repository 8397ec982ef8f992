// Which webhooks a request meets: `ShouldCallHook` in k8s.io/apiserver/pkg/admission/plugin/webhook/generic.
import { causeOf, deleteFix } from '@/lib/rules/cause';
import { type Context, hopelessAfter, memoized } from '@/lib/graph/context';
import { factsOf, type ServiceName, type Webhook } from '@/lib/model/objects/facts';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { type KindInfo, NAMESPACE, WEBHOOK_CONFIGURATIONS } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, groupOf, type Ref, refOf } from '@/lib/model/objects/ref';
import { selects } from '@/lib/model/objects/selector';
import { code, quote, say, type Sentence } from '@/lib/model/text/sentence';
import type { ProbeResult, ProbeWant } from '@/lib/model/source/source';
import { backendOf, describeBackend, isDead } from './backends';
import { converterOf, deadConversion } from './conversion';

type Operation = ProbeWant['operation'];

interface Hook {
  configuration: Ref;
  webhook: Webhook;
}

const POLICY = 'ValidatingAdmissionPolicy.admissionregistration.k8s.io';
const POLICY_BINDING = 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io';

/** Once an object of one of these kinds has gone, a request that was refused may pass. */
export const ADMISSION_KINDS: readonly string[] = [...WEBHOOK_CONFIGURATIONS, POLICY, POLICY_BINDING];

export const allHooks = memoized(({ graph }): Hook[] =>
  WEBHOOK_CONFIGURATIONS.flatMap((groupKind) => graph.ofKind(groupKind).sort(compareRefs)).flatMap(
    (configuration) =>
      (factsOf(configuration, 'webhook-configuration')?.webhooks ?? []).map((webhook) => ({
        configuration: refOf(configuration),
        webhook,
      })),
  ),
);

function ruleCovers(
  { rules, matchPolicy }: Webhook,
  info: KindInfo,
  operation: string,
  subresource?: string,
): boolean {
  const has = (values: string[], ...wanted: string[]): boolean =>
    values.some((value) => ['*', ...wanted].includes(value));
  const apiVersions = matchPolicy === 'Exact' ? [info.apiVersion] : info.apiVersions;
  const versions = apiVersions.map((apiVersion) => apiVersion.slice(apiVersion.indexOf('/') + 1));
  const resources = [info.plural, '*'].flatMap((name) => [
    subresource ? `${name}/${subresource}` : name,
    `${name}/*`,
  ]);
  return rules.some(
    (rule) =>
      has(rule.operations, operation) &&
      has(rule.apiGroups, groupOf(info.apiVersion)) &&
      has(rule.apiVersions, ...versions) &&
      rule.resources.some((resource) => resources.includes(resource)) &&
      has([rule.scope ?? '*'], info.namespaced ? 'Namespaced' : 'Cluster'),
  );
}

/** Keyed `kind operation subresource`. The API server sends no webhook configuration to a webhook, so those can always be fixed. */
const hooksOnKind = memoized((context, key): Hook[] => {
  const [groupKind = '', operation = '', subresource] = key.split(' ');
  const info = context.graph.kind(groupKind);
  if (!info || groupOf(info.apiVersion) === 'admissionregistration.k8s.io') return [];
  return allHooks(context).filter(({ webhook }) => ruleCovers(webhook, info, operation, subresource));
});

const conversionOf = memoized((context, groupKind) => deadConversion(context, groupKind));

const hasPolicies = memoized(({ graph }) => graph.ofKind(POLICY_BINDING).length > 0);

/** The webhooks that an operation on this object goes through. `certain` is false if only the API server can tell. */
export function hooksOn(
  context: Context,
  record: ObjectRecord,
  operation: Operation,
  subresource = '',
): (Hook & { certain: boolean })[] {
  return hooksOnKind(context, `${record.groupKind} ${operation} ${subresource}`).flatMap((hook) => {
    const { namespaceSelector, objectSelector, conditional } = hook.webhook;
    const isNamespace = record.groupKind === NAMESPACE;
    const namespace = isNamespace
      ? record
      : context.graph.named(NAMESPACE, undefined, record.namespace ?? '');
    if (
      !selects(objectSelector, record.labels) ||
      (namespace && !selects(namespaceSelector, namespace.labels))
    )
      return [];
    const isSelective =
      Object.keys(namespaceSelector?.matchLabels ?? {}).length +
        (namespaceSelector?.matchExpressions?.length ?? 0) >
      0;
    return [
      { ...hook, certain: !conditional && !(isSelective && record.namespace !== undefined && !namespace) },
    ];
  });
}

/** Whether a write to the object may go through this webhook configuration or policy. A policy's scope is not known. */
export function mayMeet(context: Context, record: ObjectRecord, admitter: ObjectRecord): boolean {
  return (
    !factsOf(admitter, 'webhook-configuration') ||
    [...hooksOn(context, record, 'DELETE'), ...hooksOn(context, record, 'UPDATE')].some(
      ({ configuration }) => configuration.uid === admitter.uid,
    )
  );
}

function deadWebhook(context: Context, { configuration, webhook }: Hook): Cause {
  const backend = backendOf(context, webhook.service);
  const why = describeBackend(backend, webhook.service, configuration);
  const name = code(webhook.name, configuration);
  return causeOf(
    'admission-webhook',
    configuration,
    say`Webhook ${name} of ${configuration} refuses the write that is needed, because ${why}.`,
    {
      permanent: backend === 'missing',
      advice: say`Restore the webhook's backend or, if it was uninstalled, delete this one configuration.`,
      fixes: [{ ...deleteFix(configuration), label: 'Delete the configuration' }],
    },
  );
}

/** The webhooks that an error message says could not be called. */
export function webhooksBlamedBy(context: Context, message: string): Cause[] {
  return allHooks(context)
    .filter(({ webhook }) => message.includes(`failed calling webhook "${webhook.name}"`))
    .map((hook) => deadWebhook(context, hook));
}

/** The dead webhooks that refuse an UPDATE of a subresource, which no dry run of the object itself would meet. */
export function subresourceRefusals(context: Context, record: ObjectRecord, subresource: string): Cause[] {
  return hooksOn(context, record, 'UPDATE', subresource)
    .filter(
      ({ certain, webhook }) => certain && webhook.failsClosed && isDead(backendOf(context, webhook.service)),
    )
    .map((hook) => deadWebhook(context, hook));
}

/** A dry run tells of the cluster as it was, and a forecast or a rehearsal may have deleted its denier since. */
function stillDenies(
  { graph }: Context,
  hooks: Hook[],
  { by, message }: { by: string; message: string },
): boolean {
  if (message.includes(`admission webhook "${by}"`)) return hooks.some(({ webhook }) => webhook.name === by);
  const exists = (groupKind: string, name: string | undefined): boolean =>
    name === undefined || !graph.isLive(groupKind) || graph.named(groupKind, undefined, name) !== undefined;
  if (!message.includes('ValidatingAdmissionPolicy')) return true;
  return exists(POLICY, by) && exists(POLICY_BINDING, /with binding '([^']+)'/.exec(message)?.[1]);
}

/** `what` completes "… denies … <record>". */
export function denialOf(
  context: Context,
  record: ObjectRecord,
  what: Sentence,
  denial: { by: string; message: string },
  operation: Operation = 'UPDATE',
): Cause[] {
  const hooks = hooksOn(context, record, operation);
  if (!stillDenies(context, hooks, denial)) return [];
  const { by, message } = denial;
  const denier =
    hooks.find(({ webhook }) => webhook.name === by)?.configuration ??
    context.graph.named(POLICY, undefined, by) ??
    record;
  const summary = say`${code(by, denier)} denies ${what} ${record}: ${quote(message, record)}`;
  const advice = say`Satisfy that webhook or policy, or exempt objects that are being deleted from it.`;
  return [causeOf('admission-denied', denier, summary, { shared: by, permanent: true, advice })];
}

/** An ordinary deletion is over long before this, and costs no dry run. */
function probe(
  context: Context,
  record: ObjectRecord,
  operation: Operation,
  since: number,
): ProbeResult | undefined {
  const isDue = context.passed(since + hopelessAfter(context) / 2);
  return isDue ? context.graph.probe({ type: 'probe', object: refOf(record), operation }) : undefined;
}

export interface Admission {
  refusals: Cause[];
  /** Webhooks that may be refusing it, as neither their Service nor a dry run shows otherwise. */
  doubts: Ref[];
}

const UNCHECKED: Admission = { refusals: [], doubts: [] };

/** True of most kinds, and asked several times for each object of a forecast. */
const isUnchecked = memoized(
  (context, groupKind): boolean =>
    !hasPolicies(context) &&
    conversionOf(context, groupKind).length === 0 &&
    ['DELETE', 'UPDATE'].every(
      (operation) => hooksOnKind(context, `${groupKind} ${operation} `).length === 0,
    ),
);

/** What would refuse an operation that has been due `since` that moment. */
export function admissionOf(
  context: Context,
  record: ObjectRecord,
  operation: Operation,
  since: number,
): Admission {
  if (isUnchecked(context, record.groupKind)) return UNCHECKED;
  const hooks = hooksOn(context, record, operation);
  const conversion = conversionOf(context, record.groupKind);
  const isChecked = hooks.length + conversion.length > 0 || hasPolicies(context);
  const result = isChecked ? probe(context, record, operation, since) : undefined;
  const passes = (service: ServiceName | undefined): boolean =>
    result?.outcome === 'accepted' &&
    backendOf(context, service) === backendOf(context.before ?? context, service);
  const refusals = conversion.filter(() => !passes(converterOf(context, record.groupKind)?.service));
  const doubts: Ref[] = [];
  for (const hook of hooks.filter(({ webhook }) => webhook.failsClosed)) {
    const backend = backendOf(context, hook.webhook.service);
    const seemsDead = backend === 'missing' || (isDead(backend) && !passes(hook.webhook.service));
    const failed = result?.outcome === 'unreachable' && result.by === hook.webhook.name;
    if (failed || (hook.certain && seemsDead)) refusals.push(deadWebhook(context, hook));
    else if (!result && backend !== 'ready') doubts.push(hook.configuration);
  }
  const what = operation === 'UPDATE' ? say`any update to` : say`the deletion of`;
  if (result?.outcome === 'denied') refusals.push(...denialOf(context, record, what, result, operation));
  return { refusals, doubts };
}
