import './marked-picture.css';
import type { CSSProperties } from 'react';
import type { Mark } from '../../../shared/actions.ts';
import type { Rect } from '../../../shared/geometry.ts';
import type { PictureRef } from '../../../shared/pictures.ts';
import { Picture } from '../../widgets/picture.tsx';
import { describeChange, describeMark, surround } from './marks.ts';

interface Props {
  picture: PictureRef;
  alt: string;
  mark?: Mark;
  /** What the step changed on the screen, in the picture's pixels. */
  changed?: Rect | null;
  /** The part to show; all of it by default. */
  crop?: Rect;
}

/** A picture, as large as fits its parent, with the place of an action drawn on it. */
export function MarkedPicture({ picture, alt, mark, changed, crop }: Props) {
  const { x, y, width, height } = crop ?? { x: 0, y: 0, ...picture };
  const share = (part: number, whole: number) => `${(100 * part) / whole}%`;
  const placed = {
    left: share(-x, width),
    top: share(-y, height),
    width: share(picture.width, width),
    height: share(picture.height, height),
  };
  const shapes = mark && <Shapes mark={mark} radius={crop ? width / 16 : Math.max(width, height) / 70} />;
  return (
    <div className="marked-picture">
      <div className="marked-picture-frame" style={{ '--shape': width / height } as CSSProperties}>
        <div style={placed}>
          <Picture picture={picture} alt={alt} />
        </div>
        {changed && (
          <svg viewBox={`${x} ${y} ${width} ${height}`} role="img" aria-label={describeChange(changed)}>
            <rect className="mark-edge" {...surround(changed, picture)} />
            <rect className="mark-change" {...surround(changed, picture)} />
          </svg>
        )}
        {mark && (
          <svg viewBox={`${x} ${y} ${width} ${height}`} role="img" aria-label={describeMark(mark)}>
            {/* Drawn twice, dark under bright, so that it shows on any background. */}
            <g className="mark-edge">{shapes}</g>
            <g className="mark-line">{shapes}</g>
          </svg>
        )}
      </div>
    </div>
  );
}

const GAP = 4;

function Outline({ x, y, width, height }: Rect) {
  return <rect x={x - GAP} y={y - GAP} width={width + 2 * GAP} height={height + 2 * GAP} rx={2 * GAP} />;
}

function Shapes({ mark, radius }: { mark: Mark; radius: number }) {
  if (mark.type === 'area') return <Outline {...mark.area} />;
  if (mark.type === 'point') {
    const { at, outline } = mark;
    // A ring would hide the label of a small control, whose outline says enough.
    const small = outline && outline.height < 100 && outline.width < 400;
    return (
      <>
        {outline && <Outline {...outline} />}
        {!small && <circle cx={at.x} cy={at.y} r={radius} />}
        {!small && <circle cx={at.x} cy={at.y} r={0.3} />}
      </>
    );
  }
  const { from, to } = mark;
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const barb = (turn: number) =>
    `${to.x - radius * Math.cos(angle + turn)} ${to.y - radius * Math.sin(angle + turn)}`;
  return (
    <>
      <circle cx={from.x} cy={from.y} r={radius / 2} />
      <path d={`M${from.x} ${from.y}L${to.x} ${to.y}M${barb(0.5)}L${to.x} ${to.y}L${barb(-0.5)}`} />
    </>
  );
}
