import { type Prediction, type Phase, PHASES } from '@/lib/forecast/forecast';
import type { World } from '@/lib/forecast/world';
import type { Context } from '@/lib/graph/context';
import { factsOf } from '@/lib/model/objects/facts';
import { VOLUME } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import type { Ref } from '@/lib/model/objects/ref';
import { code, listed, say, type Sentence } from '@/lib/model/text/sentence';
import { boundClaimOf, isReclaimed, isReleased, volumeOf } from '@/lib/rules/storage/volume';
import type { Notes } from './assessment';

const NAMED = 10;
const WHEN: Record<Phase, string> = {
  now: '',
  afterwards: ' once the controllers that are alive have finished',
  onceCleared: ' once the hang is cleared',
};

interface DataLoss {
  /** The claim, or the volume itself once it is released. */
  holder: ObjectRecord;
  /** Absent if it cannot be seen. */
  volume?: ObjectRecord;
}

function lossOf(context: Context, holder: ObjectRecord): DataLoss[] {
  // One that is terminating goes by the loss of a finalizer, which leaves its disk.
  if (isReleased(holder))
    return isReclaimed(holder) && !isTerminating(holder) ? [{ holder, volume: holder }] : [];
  if (!factsOf(holder, 'claim')?.volumeName) return [];
  const volume = volumeOf(context, holder);
  if (!volume) return context.graph.isLive(VOLUME) ? [] : [{ holder }];
  return isReclaimed(volume) && boundClaimOf(context, volume)?.uid === holder.uid ? [{ holder, volume }] : [];
}

function describe({ holder, volume }: DataLoss): Sentence {
  const size = factsOf(holder, 'claim')?.size ?? factsOf(volume, 'volume')?.size;
  const amount = size === undefined ? '' : say` (${code(size, holder)})`;
  return volume && volume !== holder ? say`${holder}${amount} on ${volume}` : say`${holder}${amount}`;
}

function warningsOf(losses: DataLoss[], phase: Phase): Notes {
  const { known = [], unknown = [] } = Object.groupBy(losses, ({ volume }) => (volume ? 'known' : 'unknown'));
  const policies = [
    ...new Set(known.flatMap(({ volume }) => factsOf(volume, 'volume')?.reclaimPolicy ?? [])),
  ].sort();
  return {
    [`data ${phase}`]:
      known.length > 0 &&
      say`The data of ${listed(known.map(describe), NAMED)} is destroyed${WHEN[phase]}: the reclaim policy is ${policies.join(' or ')}.`,
    [`unseen data ${phase}`]:
      unknown.length > 0 &&
      say`The data of ${listed(unknown.map(describe), NAMED)} may be destroyed${WHEN[phase]}: the reclaim policy cannot be seen.`,
  };
}

/** Clearing one of several hangs is not warned of a loss that was coming already, and that it does not bring about. */
export function dataWarnings(
  { before, writes }: World,
  { going, lists }: Prediction,
  sees: (object: Ref) => boolean,
): Notes {
  const startsDeletion =
    writes.some(({ edit }) => edit.type === 'delete') || lists.stuck.some((record) => !isTerminating(record));
  const losses = PHASES.map((phase) => ({
    phase,
    all: going[phase]
      .filter((record) => phase !== 'onceCleared' || startsDeletion || isReleased(record))
      .flatMap((record) => lossOf(before, record)),
  }));
  const isHidden = losses.some(({ all }) => all.some(({ holder }) => !sees(holder)));
  return {
    ...Object.fromEntries(
      losses.flatMap(({ phase, all }) =>
        Object.entries(
          warningsOf(
            all.filter(({ holder }) => sees(holder)),
            phase,
          ),
        ),
      ),
    ),
    'hidden data': isHidden && say`It puts at risk the data of claims that you may not see.`,
  };
}
