import './picture.css';
import { useState } from 'react';
import { type PictureRef, pictureUrl } from '../../shared/pictures.ts';

interface Props {
  picture: PictureRef;
  size?: 'full' | 'thumbnail';
  /** Empty when the words beside it say enough. */
  alt?: string;
}

/** Fills its parent. A picture that is gone costs only itself. */
export function Picture({ picture, size = 'full', alt = '' }: Props) {
  const [missing, setMissing] = useState<string>();
  if (missing === picture.hash) {
    return (
      <span className="picture picture-missing hint">{size === 'full' && 'This picture is missing.'}</span>
    );
  }
  return (
    <img
      className="picture"
      src={pictureUrl(picture, size)}
      alt={alt}
      draggable={false}
      decoding={size === 'full' ? 'auto' : 'async'}
      onError={() => setMissing(picture.hash)}
    />
  );
}
