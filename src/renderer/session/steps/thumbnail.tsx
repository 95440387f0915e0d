import './thumbnail.css';
import { useState } from 'react';
import { pictureUrl } from '../../../shared/pictures.ts';
import type { Step } from '../../../shared/sessions/timeline.ts';
import { Icon } from '../../widgets/icon.tsx';
import { thumbnailOf } from '../step-words.ts';

/** A plain image, since each canvas is a layer of its own, and a list of those scrolls badly. */
function Small({ url }: { url: string }) {
  const [missing, setMissing] = useState<string>();
  if (missing === url) return null;
  return (
    <img
      className="picture"
      src={url}
      alt=""
      draggable={false}
      decoding="async"
      onError={() => setMissing(url)}
    />
  );
}

export function Thumbnail({ step }: { step: Step }) {
  const face = thumbnailOf(step);
  return (
    <div className="thumbnail">
      {typeof face === 'string' ? <Icon name={face} /> : <Small url={pictureUrl(face, 'thumbnail')} />}
    </div>
  );
}
