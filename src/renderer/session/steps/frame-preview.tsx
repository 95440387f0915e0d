import './frame-preview.css';
import type { CSSProperties } from 'react';
import type { Step } from '../../../shared/sessions/timeline.ts';
import { showInvisible } from '../../../shared/text.ts';
import { clock, pictureAfter, stepDetail } from '../../../shared/wording/steps.ts';
import { MarkedPicture } from '../../widgets/marked-picture.tsx';
import { plainOutput } from '../stage/terminal-text.ts';
import { thumbnailOf } from '../step-words.ts';

interface Props {
  step: Step;
  /** The middle of its frame, in pixels from the strip's left edge. */
  centre: number;
}

/** Only for the pointer: the keyboard and screen readers get the same from the stage. */
export function FramePreview({ step, centre }: Props) {
  const { description, finished, number, elapsedMs } = step;
  const picture = thumbnailOf(step);
  const view = finished?.view;
  const text = (view?.type === 'terminal' && view.output) || description.diff || description.text;
  return (
    <div className="frame-preview" style={{ '--centre': `${centre}px` } as CSSProperties} aria-hidden>
      {typeof picture === 'string' ? (
        text && <pre>{plainOutput(text.slice(0, 600)).trimEnd()}</pre>
      ) : (
        <div className="frame-preview-picture">
          <MarkedPicture
            picture={picture}
            alt=""
            mark={pictureAfter(step) ? undefined : description.mark}
            changed={picture.hash === finished?.picture?.hash ? finished.changed : undefined}
          />
        </div>
      )}
      <p className="one-line field-label">{showInvisible(description.title)}</p>
      <p className="one-line hint">
        {[`Step ${number}`, clock(elapsedMs), finished && stepDetail(step, 'over').text]
          .filter(Boolean)
          .join(' · ')}
      </p>
    </div>
  );
}
