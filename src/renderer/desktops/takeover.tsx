import { api } from '../bridge.ts';
import { attempt } from '../stores/messages.ts';
import { useAnswer } from '../stores/queries.ts';
import { Popover } from '../widgets/popover.tsx';

/** Whether the person has this session's desktop. A summary says only that it is paused. */
export function useTakenOver(session: string): boolean {
  return useAnswer('isTakenOver', { session }) ?? false;
}

interface Props {
  session: string;
  /** Whether the person has the desktop now. */
  taken: boolean;
  primary?: boolean;
  /** The title of a running command, which taking over would end. */
  command?: string;
}

/** One button for both ways, so that the focus stays on it. The second click of a double click does nothing. */
export function TakeoverButton({ session, taken, primary = taken, command }: Props) {
  const toggle = taken ? api.handBack : api.takeOver;
  if (command && !taken) {
    return (
      <Popover label="Take over" face="Take over">
        {() => (
          <div className="stack">
            <p className="prose">
              Taking over ends the running command, since it could see the screen: <bdi>{command}</bdi>
            </p>
            <div className="row">
              <button type="button" className="button danger" onClick={() => attempt(toggle({ session }))}>
                End it and take over
              </button>
            </div>
            <p className="hint">To let it finish first, press Pause.</p>
          </div>
        )}
      </Popover>
    );
  }
  return (
    <button
      type="button"
      className={primary ? 'button primary' : 'button'}
      onClick={({ detail }) => detail > 1 || attempt(toggle({ session }))}
    >
      {taken ? 'Hand back' : 'Take over'}
    </button>
  );
}
