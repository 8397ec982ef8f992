import { kubectlFor, kubectlIn, namesOf, quoted } from '@/lib/actions/kubectl';
import type { GraphView } from '@/lib/graph/view';
import type { Round } from '@/lib/forecast/world';
import type { Step } from '@/lib/model/actions/runbook';
import { isTerminating } from '@/lib/model/objects/record';
import { groupKindOf, type Ref } from '@/lib/model/objects/ref';
import { INVISIBLE } from '@/lib/model/text/invisible';

const NAMES_A_LINE = 50;
const UNTIL_TERMINATING = `--for=jsonpath='{.metadata.deletionTimestamp}'`;

/** Not a comment: an interactive zsh would run what a name has in it. */
function echo(text: string): string {
  return `printf '%s\\n' ${quoted(text.replace(INVISIBLE, ' '))}`;
}

function waits(graph: GraphView, objects: readonly Ref[], condition: string, context?: string): string[] {
  const scopes = Map.groupBy(objects, (object) => `${groupKindOf(object)} ${object.namespace ?? ''}`);
  return [...scopes.values()].flatMap((alike) => {
    const kind = alike[0] && graph.kind(groupKindOf(alike[0]));
    return Array.from({ length: kind ? Math.ceil(alike.length / NAMES_A_LINE) : 0 }, (_, line) =>
      alike.slice(line * NAMES_A_LINE, (line + 1) * NAMES_A_LINE),
    ).flatMap((some) =>
      kind ? `${kubectlIn(context)} wait ${condition} --timeout=10m ${namesOf(kind, some)}` : [],
    );
  });
}

function writeLines(graph: GraphView, { writes }: Round, context?: string): string[] {
  const unsurfaced = writes.flatMap(({ target }) => {
    const now = graph.object(target.uid);
    return now && isTerminating(target) && !isTerminating(now) ? target : [];
  });
  return [
    ...waits(graph, unsurfaced, UNTIL_TERMINATING, context),
    ...writes.flatMap((write) => {
      const kind = graph.kind(write.target.groupKind);
      return kind ? kubectlFor(kind, write, context) : [];
    }),
  ];
}

/** The runbook as POSIX shell. It ends at the first failure or manual step, in a subshell so that it may be pasted. */
export function scriptOf(
  graph: GraphView,
  steps: readonly (Step & { rounds: readonly Round[]; awaited: readonly Ref[] })[],
  context: string | undefined,
): string {
  const taken = steps.filter(({ state }) => state !== 'left-out');
  const lines = taken.flatMap(({ state, summary, note, command, checkFirst, rounds, awaited }, index) => [
    '',
    echo(`Step ${index + 1} of ${taken.length}: ${summary}`),
    ...(state === 'manual' || checkFirst ? [echo(note.summary)] : []),
    ...(state === 'manual' ? [...(command ? [echo(command)] : []), 'exit 1'] : []),
    ...(state === 'wait' ? waits(graph, awaited, '--for=delete', context) : []),
    ...(state === 'write' ? rounds.flatMap((round) => writeLines(graph, round, context)) : []),
  ]);
  return taken.length > 0 ? ['(', 'set -e', ...lines, ')'].join('\n') : '';
}
