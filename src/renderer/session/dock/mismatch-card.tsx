import '../../routines/routines.css';
import type { Rect } from '../../../shared/geometry.ts';
import type { PictureRef } from '../../../shared/pictures.ts';
import type { Mismatch, Remedy } from '../../../shared/routines/routines.ts';
import type { SessionSummary } from '../../../shared/sessions/summary.ts';
import { showInvisible } from '../../../shared/text.ts';
import { api } from '../../bridge.ts';
import { attempt } from '../../stores/messages.ts';
import { go } from '../../stores/navigation.ts';
import { useSetup } from '../../stores/setup.ts';
import { ArmedButton } from '../../widgets/armed-button.tsx';
import { Card } from '../../widgets/card.tsx';
import { MarkedPicture } from '../../widgets/marked-picture.tsx';
import { useWork } from '../../widgets/use-work.ts';
import { GoOn, limitReached } from './go-on.tsx';

const WORD_LABELS = { repeat: 'Repeat step', skip: 'Skip step' };
type Word = keyof typeof WORD_LABELS;

/** A mismatch that a replay has ended on, with the ways to go on from it. */
export type Standstill = Mismatch & { remedies: Remedy[] };

export function WordButton({
  summary,
  word,
  className,
}: {
  summary: SessionSummary;
  word: Word;
  className: string;
}) {
  const { run } = useWork();
  const tell = () => run(() => attempt(api.tellSession({ session: summary.id, text: word })));
  return (
    <ArmedButton className={className} onClick={tell}>
      {WORD_LABELS[word]}
    </ArmedButton>
  );
}

/** In place of the outcome, when a replay has stopped because something differs. */
export function MismatchCard({ mismatch, summary }: { mismatch: Standstill; summary: SessionSummary }) {
  const { remedies } = mismatch;
  const keyMissing = useSetup(({ key }) => key?.source === null);
  const handOver = () => attempt(api.handReplayOver({ session: summary.id }));
  const actions = (
    <>
      {remedies.includes('resume') && (
        <GoOn summary={summary} label="Check again" limit={limitReached(summary)} />
      )}
      {remedies.includes('repeat') && (
        <WordButton summary={summary} word="repeat" className="button primary" />
      )}
      {remedies.includes('skip') && <WordButton summary={summary} word="skip" className="button" />}
      <button
        type="button"
        className="button"
        onClick={keyMissing ? () => go({ view: 'settings' }) : handOver}
      >
        {keyMissing ? 'Add a key to use Claude' : 'Let Claude take over'}
      </button>
    </>
  );
  return (
    <Card
      title={`The replay stopped at step ${mismatch.index + 1}`}
      icon="alert"
      tone="attention"
      actions={actions}
    >
      <Comparison mismatch={mismatch} />
    </Card>
  );
}

export function Comparison({ mismatch }: { mismatch: Mismatch }) {
  const { title, expected, found, expectedPicture, expectedArea, actualPicture } = mismatch;
  return (
    <>
      <p>{showInvisible(title)}</p>
      <div className="mismatch-sides">
        <Side label="Expected" words={expected} picture={expectedPicture} area={expectedArea} />
        <Side label="Found" words={found} picture={actualPicture} />
      </div>
    </>
  );
}

function Side({
  label,
  words,
  picture,
  area,
}: {
  label: string;
  words: string;
  picture?: PictureRef;
  area?: Rect;
}) {
  return (
    <figure>
      <figcaption>
        <strong>{label}</strong> {showInvisible(words)}.
      </figcaption>
      {picture && (
        <div className="mismatch-picture">
          <MarkedPicture
            picture={picture}
            alt={`The screen as ${label.toLowerCase()}`}
            mark={area && { type: 'area', area }}
          />
        </div>
      )}
    </figure>
  );
}
