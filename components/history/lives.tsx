import type { ReactNode } from 'react';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import { SentenceText } from '@/components/ui/sentence-text';
import { formatMoment } from '@/components/ui/time';
import { ViewLink } from '@/components/ui/view-link';
import type { ObjectHistory } from '@/lib/model/history/cascade';
import { formatWhen } from './words';

export const TEXT_LINK = 'font-medium underline decoration-edge underline-offset-3 hover:decoration-current';

/** The other objects that have had its name, newest first. */
export function Lives({ history: { lives, successor, deletion } }: { history: ObjectHistory }): ReactNode {
  const gone = lives.filter(({ object }) => object.uid !== successor?.uid);
  if (gone.length === 0 && !successor) return null;
  const rows = gone.map(({ object, beganAt, goneAt, earliest, why, by }) => (
    <li key={object.uid}>
      <ViewLink to={{ gone: object.uid }} className={TEXT_LINK}>
        {goneAt ? formatWhen(goneAt, earliest) : formatMoment(beganAt)}
      </ViewLink>
      <p className="text-sm wrap-anywhere text-body">
        <SentenceText sentence={why} plain /> {by && `By ${by.user}.`}
      </p>
    </li>
  ));
  const living = successor && (
    <li key={successor.uid}>
      <ViewLink to={{ uid: successor.uid, page: undefined, at: undefined }} className={TEXT_LINK}>
        The {successor.kind} that has its name now
      </ViewLink>
    </li>
  );
  return (
    <Section title={deletion?.goneAt ? 'Other lives' : 'Earlier lives'}>
      <Rows>{living ? [living, ...rows] : rows}</Rows>
    </Section>
  );
}
