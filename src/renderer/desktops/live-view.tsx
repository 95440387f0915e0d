import './live-view.css';
import { type CSSProperties, useEffect, useId, useRef, useState } from 'react';
import type { LiveFrame, LiveSource } from '../../shared/ipc/desktops.ts';
import type { PictureRef } from '../../shared/pictures.ts';
import { type Problem, problemOf } from '../../shared/problem.ts';
import { ProblemNote } from '../widgets/note.tsx';
import { Picture } from '../widgets/picture.tsx';
import { followView } from './follow-view.ts';
import { useRelay } from './use-relay.ts';

const USUAL_SIZE = { width: 1280, height: 800 };

interface Props {
  /** Give the component a new key to show another source. */
  source: LiveSource;
  /** Whether the person's mouse and keys go to the desktop. */
  usable: boolean;
  /** Takes the keyboard as soon as it can be used. */
  eager?: boolean;
  hidden?: boolean;
  /** Shown until the first frame. */
  poster?: PictureRef;
}

function useFrames(source: LiveSource, hidden: boolean) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [attempt, setAttempt] = useState({ source });
  const [view, setView] = useState<string>();
  const [frame, setFrame] = useState<Omit<LiveFrame, 'patch'>>();
  const [problem, setProblem] = useState<Problem>();
  const showing = useRef({ hidden, waiting: [] as (() => void)[] });
  useEffect(() => {
    showing.current.hidden = hidden;
    const wake = () => {
      for (const resolve of showing.current.waiting.splice(0)) resolve();
    };
    wake();
    document.addEventListener('visibilitychange', wake);
    return () => document.removeEventListener('visibilitychange', wake);
  }, [hidden]);

  useEffect(() => {
    if (!canvas.current) return;
    const over = new AbortController();
    async function untilShown(): Promise<void> {
      while (showing.current.hidden || document.hidden) {
        await new Promise<void>((resolve) => showing.current.waiting.push(resolve));
      }
    }
    // Most frames change only the canvas, and need no rendering.
    const onFrame = ({ patch: _, ...next }: LiveFrame) =>
      setFrame((last) => (JSON.stringify(last) === JSON.stringify(next) ? last : next));
    setProblem(undefined);
    followView(
      attempt.source,
      { canvas: canvas.current, untilShown, onOpen: setView, onFrame },
      over.signal,
    ).catch((error: unknown) => over.signal.aborted || setProblem(problemOf(error)));
    return () => over.abort();
  }, [attempt]);
  return { canvas, view, frame, problem, retry: () => setAttempt({ source }) };
}

/** A desktop's screen as it is now. */
export function LiveView({ source, usable, eager, hidden = false, poster }: Props) {
  const { canvas, view, frame, problem, retry } = useFrames(source, hidden);
  const box = useRef<HTMLTextAreaElement>(null);
  const door = useRef<HTMLButtonElement>(null);
  const hint = useId();
  const [typing, setTyping] = useState(false);
  const size = frame?.size ?? poster ?? USUAL_SIZE;
  const relayed = usable && !hidden && frame !== undefined && !frame.own && !problem;
  const { screen, keyboard } = useRelay(relayed ? view : undefined, size, box, () => door.current?.focus());
  useEffect(() => {
    if (relayed && eager) box.current?.focus();
    setTyping(relayed && document.activeElement === box.current);
  }, [relayed, eager]);
  const place = (at: number, whole: number) => `${(100 * at) / whole}%`;

  return (
    <div
      className="live-view"
      hidden={hidden}
      data-relayed={relayed || undefined}
      data-taken={(usable && eager) || undefined}
    >
      <div className="live-room">
        <div
          className="live-frame"
          style={{ '--shape': size.width / size.height } as CSSProperties}
          {...(relayed && screen)}
        >
          <canvas ref={canvas} role="img" aria-label="The screen, live" hidden={!frame} />
          {!frame && poster && <Picture picture={poster} alt="The screen" />}
          {frame?.pointer && (
            <svg
              className="live-pointer"
              viewBox="0 0 14 20"
              role="img"
              aria-label="Pointer"
              style={{ left: place(frame.pointer.x, size.width), top: place(frame.pointer.y, size.height) }}
            >
              <path d="M1 1v15l4-3.6 2.8 6.4 2.6-1.2-2.8-6.2H13z" />
            </svg>
          )}
          {relayed && (
            <textarea
              ref={box}
              className="live-keys"
              aria-label="Keyboard of the desktop"
              aria-describedby={hint}
              placeholder=" "
              tabIndex={-1}
              rows={1}
              autoComplete="off"
              spellCheck={false}
              {...keyboard}
              onFocusCapture={() => setTyping(true)}
              onBlurCapture={() => setTyping(false)}
            />
          )}
        </div>
      </div>
      {relayed && (
        <div className="live-bar">
          <p id={hint} className="hint grow">
            {typing
              ? 'Your keys go to this desktop. Shift+Esc brings them back.'
              : 'Click the screen to use it, unrecorded.'}
          </p>
          <button
            ref={door}
            type="button"
            className="button small quiet"
            onClick={() => box.current?.focus()}
          >
            Use the keyboard
          </button>
        </div>
      )}
      {frame?.own && (
        <p className="hint">
          This is the screen that you are looking at, with Deskhand greyed out.
          {usable && ' Use your mouse and keyboard on it directly.'}
        </p>
      )}
      <ProblemNote
        problem={problem}
        action={
          <button type="button" className="button small" onClick={retry}>
            Try again
          </button>
        }
      />
    </div>
  );
}
