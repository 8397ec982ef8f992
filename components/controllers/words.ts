import type { ControllerItem } from '@/lib/model/api/summaries';

/** What stands under a controller's name. */
export function captionOf({
  knownBy,
  project,
  namespace,
  workloads: [workload],
  verdict,
}: ControllerItem): string {
  const what = {
    kubernetes: 'Its own controllers',
    finalizer: 'Known only by this finalizer',
    target: 'Its target is gone',
    workload: `${workload?.kind ?? (verdict === 'dead' ? 'Was' : 'Known by its traces')}${namespace ? ` in ${namespace}` : ' installed'}`,
  }[knownBy];
  return project ? `${project} · ${what}` : what;
}
