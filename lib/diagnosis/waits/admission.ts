import { causeOf, deleteFix } from '@/lib/diagnosis/cause';
import { type Context, hopelessAfter, memoized } from '@/lib/graph/context';
import { factsOf, type Webhook } from '@/lib/model/facts';
import type { Cause } from '@/lib/model/finding';
import { type KindInfo, NAMESPACE, WEBHOOK_CONFIGURATIONS } from '@/lib/model/kinds';
import type { ObjectRecord } from '@/lib/model/record';
import { compareRefs, groupOf, type Ref, refOf } from '@/lib/model/ref';
import { selects } from '@/lib/model/selector';
import { code, quote, say } from '@/lib/model/sentence';
import type { ProbeResult, ProbeWant } from '@/lib/model/source';
import { backendOf, describeBackend, isDead } from './backends';
import { deadConversion } from './conversion';

type Operation = ProbeWant['operation'];

interface Hook {
  configuration: Ref;
  webhook: Webhook;
}

const POLICY_BINDING = 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io';

const allHooks = memoized(({ graph }): Hook[] =>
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
function hooksOn(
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

/** The dead webhooks that refuse the namespace controller's last step, for which it reports no condition. */
export function finalizeRefusals(context: Context, namespace: ObjectRecord): Cause[] {
  return ['status', 'finalize']
    .flatMap((subresource) => hooksOn(context, namespace, 'UPDATE', subresource))
    .filter(
      ({ certain, webhook }) => certain && webhook.failsClosed && isDead(backendOf(context, webhook.service)),
    )
    .map((hook) => deadWebhook(context, hook));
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

/** What would refuse an operation that has been due `since` that moment. */
export function admissionOf(
  context: Context,
  record: ObjectRecord,
  operation: Operation,
  since: number,
): Admission {
  const hooks = hooksOn(context, record, operation);
  const result =
    hooks.length > 0 || hasPolicies(context) ? probe(context, record, operation, since) : undefined;
  const refusals = [...conversionOf(context, record.groupKind)];
  const doubts: Ref[] = [];
  for (const hook of hooks.filter(({ webhook }) => webhook.failsClosed)) {
    const backend = backendOf(context, hook.webhook.service);
    const seemsDead = backend === 'missing' || (isDead(backend) && result?.outcome !== 'accepted');
    const failed = result?.outcome === 'unreachable' && result.by === hook.webhook.name;
    if (failed || (hook.certain && seemsDead)) refusals.push(deadWebhook(context, hook));
    else if (!result && backend !== 'ready') doubts.push(hook.configuration);
  }
  if (result?.outcome === 'denied') {
    const denier = hooks.find(({ webhook }) => webhook.name === result.by)?.configuration ?? record;
    const what = operation === 'UPDATE' ? 'any update to' : 'the deletion of';
    refusals.push(
      causeOf(
        'admission-denied',
        denier,
        say`${code(result.by, denier)} denies ${what} ${record}: ${quote(result.message, record)}`,
        {
          shared: result.by,
          permanent: true,
          advice: say`Satisfy that webhook or policy, or exempt objects that are being deleted from it.`,
        },
      ),
    );
  }
  return { refusals, doubts };
}
