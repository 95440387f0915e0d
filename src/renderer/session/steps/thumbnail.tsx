import './thumbnail.css';
import type { Step } from '../../../shared/timeline.ts';
import { Icon } from '../../widgets/icon.tsx';
import { Picture } from '../../widgets/picture.tsx';
import { thumbnailOf } from '../step-words.ts';

export function Thumbnail({ step }: { step: Step }) {
  const face = thumbnailOf(step);
  return (
    <div className="thumbnail">
      {typeof face === 'string' ? <Icon name={face} /> : <Picture picture={face} size="thumbnail" />}
    </div>
  );
}
