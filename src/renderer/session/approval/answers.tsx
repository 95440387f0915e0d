import { type RefObject, useRef } from 'react';
import { flushSync } from 'react-dom';
import type { Answer } from '../../../shared/actions/verdicts.ts';
import type { EventOf } from '../../../shared/sessions/events.ts';
import { counted, showInvisible } from '../../../shared/text.ts';
import { api } from '../../bridge.ts';
import { useDraft } from '../../stores/drafts.ts';
import { announce } from '../../stores/messages.ts';
import { useShortcuts } from '../../stores/use-shortcuts.ts';
import { Icon } from '../../widgets/icon.tsx';
import { focusAtEnd, isEnter } from '../../widgets/keys.ts';
import { ProblemNote } from '../../widgets/note.tsx';
import { Popover } from '../../widgets/popover.tsx';
import { useWork } from '../../widgets/use-work.ts';
import type { useTicks } from './change-list.tsx';
import { ExactText } from './exact-text.tsx';
import { useOnShow } from './use-on-show.ts';

interface Props {
  request: EventOf<'approval_requested'>;
  /** Who gets a note. */
  agent: string;
  /** The text or command that the person may edit. */
  text: string | undefined;
  card: RefObject<HTMLElement | null>;
  armed: boolean;
  /** Set for a request about staged changes. */
  ticks?: ReturnType<typeof useTicks>;
  onAnswered(): void;
}

const SCOPE_LABELS = {
  task: 'Approve, and allow for this task',
  batch: 'Approve, and allow for this batch',
  always: 'Approve, and always allow',
};

export function Answers({ request, agent, text, card, armed, ticks, onAnswered }: Props) {
  const { session, id, offer } = request;
  const [writing, setWriting] = useDraft<{ what: 'note' | 'edit'; text: string }>(`answer:${session}:${id}`);
  const box = useRef<HTMLTextAreaElement>(null);
  const { busy, problem, run } = useWork();
  // While the person writes, a shortcut would answer without their words.
  const onShow = useOnShow(card, session, id, !writing && ticks?.untouched !== false);
  const shortcuts = useShortcuts();

  const answer = (body: Omit<Answer, 'id'>) =>
    run(async () => {
      onAnswered();
      const taken = await api.answerApproval({ session, answer: { id, ...body } });
      setWriting(undefined);
      if (!taken) announce('That request no longer waits.');
    });
  // The box is focused here and not as it appears, so that a reload never moves the focus into a card.
  function write(what: 'note' | 'edit', start: string): void {
    flushSync(() => setWriting({ what, text: start }));
    focusAtEnd(box.current);
  }
  function back(): void {
    onAnswered();
    setWriting(undefined);
  }
  const button = (label: string, onClick: () => void, primary = false, keys?: string) => (
    <button
      key={label}
      type="button"
      className={primary ? 'button primary' : 'button'}
      aria-disabled={!armed || busy}
      aria-keyshortcuts={onShow ? keys?.replace('Ctrl', 'Control') : undefined}
      onClick={onClick}
    >
      {label}
      {keys && <kbd aria-hidden>{keys}</kbd>}
    </button>
  );

  if (writing) {
    const isNote = writing.what === 'note';
    const deny = () => answer({ decision: 'deny', note: writing.text.trim() || undefined });
    // A text box turns every line end into \n, which alone is no edit.
    const edited = writing.text.replace(/\r\n?/g, '\n') !== text?.replace(/\r\n?/g, '\n');
    const approve = () => answer({ decision: 'approve', text: edited ? writing.text : undefined });
    return (
      <>
        <textarea
          ref={box}
          className={isNote ? 'input' : 'input code'}
          aria-label={isNote ? `Note for ${agent}` : 'Your version'}
          placeholder={isNote ? `Tell ${agent} why, or what to do instead` : undefined}
          dir="auto"
          spellCheck={isNote}
          value={writing.text}
          onChange={({ target }) => setWriting({ ...writing, text: target.value })}
          onKeyDown={(event) => {
            if (event.key === 'Escape' && !event.nativeEvent.isComposing) back();
            if (!isNote || !isEnter(event)) return;
            event.preventDefault();
            void deny();
          }}
        />
        {!isNote && edited && showInvisible(writing.text) !== writing.text && (
          <ExactText text={writing.text} findings={[]} typed />
        )}
        <ProblemNote problem={problem} />
        <div className="row">
          {isNote
            ? button('Deny and send the note', deny, true)
            : button('Approve my version', approve, true)}
          {button('Back', back)}
        </div>
      </>
    );
  }
  const keep = ticks?.untouched === false ? ticks.ticked : undefined;
  const face = (
    <>
      Allow from now on <Icon name="down" />
    </>
  );
  return (
    <>
      <ProblemNote problem={problem} />
      <div className="row">
        {button(
          ticks ? `Apply ${counted(ticks.count, 'change')}` : 'Approve',
          () => answer({ decision: 'approve', keep }),
          true,
          shortcuts.approve,
        )}
        {button(
          ticks ? 'Apply none for now' : 'Deny',
          () => answer({ decision: 'deny' }),
          false,
          shortcuts.deny,
        )}
        {!ticks && button('Deny with a note', () => write('note', ''))}
        {request.editable && text !== undefined && button('Edit first', () => write('edit', text))}
        {offer && (
          <Popover label="Allow from now on" face={face} disabled={!armed || busy}>
            {() => (
              <div className="stack">
                <p className="prose">Allow {showInvisible(offer.text)}.</p>
                {offer.scopes.map((remember) =>
                  button(SCOPE_LABELS[remember], () => answer({ decision: 'approve', remember })),
                )}
              </div>
            )}
          </Popover>
        )}
      </div>
    </>
  );
}
