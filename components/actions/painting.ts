import type { Painting } from '@/components/data/workspace-context';
import type { Forecast } from '@/lib/model/actions/forecast';

/** An object that only waits for a live controller is painted as going later, and not as hanging. */
export function paintingOf(title: string, forecast: Forecast): Painting {
  const { gone, stuck, uncertain, counts, afterwards, onceCleared } = forecast;
  const later = new Set(afterwards?.gone.map(({ uid }) => uid));
  const isWhole =
    gone.length === counts.gone &&
    stuck.length === counts.stuck &&
    uncertain.length === counts.uncertain &&
    [afterwards, onceCleared].every((phase) => phase?.gone.length === phase?.goneCount);
  return {
    title,
    gone,
    stuck: stuck.filter(({ uid }) => !later.has(uid)),
    uncertain,
    afterwards: afterwards?.gone ?? [],
    onceCleared: onceCleared?.gone ?? [],
    cut: !isWhole,
  };
}
