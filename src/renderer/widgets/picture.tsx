import './picture.css';
import { useEffect, useRef, useState } from 'react';
import { type PictureRef, pictureUrl } from '../../shared/pictures.ts';
import { loadBitmap, pictureCanvas } from './picture-canvas.ts';

interface Props {
  picture: PictureRef;
  /** Empty when the words beside it say enough. */
  alt?: string;
}

/** Fills its parent. A picture that is gone costs only itself. */
export function Picture({ picture, alt = '' }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [missing, setMissing] = useState<string>();
  const url = pictureUrl(picture);
  useEffect(() => {
    if (!canvas.current) return;
    const shown = pictureCanvas(canvas.current);
    let wanted = true;
    loadBitmap(url).then(
      (bitmap) =>
        wanted
          ? shown.draw({ width: bitmap.width, height: bitmap.height }, bitmap, { x: 0, y: 0 })
          : bitmap.close(),
      () => wanted && setMissing(url),
    );
    return () => {
      wanted = false;
      shown.close();
    };
  }, [url]);
  if (missing === url) {
    return <span className="picture picture-missing hint">This picture is missing.</span>;
  }
  return (
    <canvas
      ref={canvas}
      className="picture"
      width={0}
      height={0}
      role="img"
      aria-label={alt || undefined}
      aria-hidden={!alt}
    />
  );
}
