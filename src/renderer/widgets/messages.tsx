import './messages.css';
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { dropOffer, showProblem, useMessages } from '../stores/messages.ts';
import { Icon } from './icon.tsx';
import { Note, ProblemNote } from './note.tsx';

const SHOWN_MS = 15_000;

export function Messages() {
  const { problem, offers, spoken } = useMessages();
  return (
    <>
      <div className="messages">
        {problem && (
          <Toast about={problem} onClose={() => showProblem(undefined)}>
            {(close) => <ProblemNote problem={problem} action={close} />}
          </Toast>
        )}
        {offers.map((offer) => (
          <Toast key={offer.id} about={offer} onClose={() => dropOffer(offer)}>
            {(close) => (
              <Note icon="check" action={close}>
                <div className="row">
                  <bdi className="grow">{offer.text}</bdi>
                  <button
                    type="button"
                    className="button small"
                    onClick={({ detail }) => {
                      if (detail > 1) return;
                      dropOffer(offer);
                      void offer.undo();
                    }}
                  >
                    Undo
                  </button>
                </div>
              </Note>
            )}
          </Toast>
        ))}
      </div>
      <div className="unseen" role="log" aria-label="Announcements">
        <p key={spoken.count}>{spoken.text}</p>
      </div>
    </>
  );
}

interface ToastProps {
  /** When this changes, the time starts again. */
  about: object;
  onClose(): void;
  children(close: ReactNode): ReactNode;
}

/** It goes by itself, but not from under the pointer or the focus, nor while the window is out of sight. */
function Toast({ about, onClose, children }: ToastProps) {
  const toast = useRef<HTMLDivElement>(null);
  const expire = useEffectEvent(() => {
    if (!document.hidden && !toast.current?.matches(':hover, :focus-within')) onClose();
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: each message gets the whole time
  useEffect(() => {
    const timer = setInterval(expire, SHOWN_MS);
    return () => clearInterval(timer);
  }, [about]);
  return (
    <div ref={toast} className="toast">
      {children(
        <button type="button" className="button small quiet square" aria-label="Dismiss" onClick={onClose}>
          <Icon name="close" />
        </button>,
      )}
    </div>
  );
}
