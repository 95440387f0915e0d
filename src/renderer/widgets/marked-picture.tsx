import './marked-picture.css';
import type { CSSProperties } from 'react';
import type { Mark } from '../../shared/actions/actions.ts';
import { changePath, markPath, ringRadius } from '../../shared/actions/marks.ts';
import type { Rect } from '../../shared/geometry.ts';
import type { PictureRef } from '../../shared/pictures.ts';
import { describeChange, describeMark } from './marks.ts';
import { Picture } from './picture.tsx';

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
  const shapes = mark && markPath(mark, crop ? width / 16 : ringRadius(picture));
  return (
    <div className="marked-picture">
      <div className="marked-picture-frame" style={{ '--shape': width / height } as CSSProperties}>
        <div style={placed}>
          <Picture picture={picture} alt={alt} />
        </div>
        {changed && (
          <svg viewBox={`${x} ${y} ${width} ${height}`} role="img" aria-label={describeChange(changed)}>
            <path className="mark-change-edge" d={changePath(changed, picture)} />
            <path className="mark-change" d={changePath(changed, picture)} />
          </svg>
        )}
        {mark && (
          <svg viewBox={`${x} ${y} ${width} ${height}`} role="img" aria-label={describeMark(mark)}>
            {/* Drawn twice, dark under bright, so that it shows on any background. */}
            <path className="mark-edge" d={shapes} />
            <path className="mark-line" d={shapes} />
          </svg>
        )}
      </div>
    </div>
  );
}
