import type { ComponentProps } from 'react';
import { openTask, useNavigation } from '../stores/navigation.ts';
import type { Tone } from './tones.ts';

interface Props extends ComponentProps<'button'> {
  id: string;
  title: string;
  detail: string;
  tone: Tone;
}

export function TaskButton({ id, title, detail, tone, ...rest }: Props) {
  const current = useNavigation(({ route }) => route.view === 'task' && route.id === id);
  return (
    <button
      type="button"
      className="sidebar-task"
      aria-current={current ? 'page' : undefined}
      title={`${title}\n${detail}`}
      onClick={() => openTask(id)}
      {...rest}
    >
      <span className="dot" data-tone={tone} />
      <span className="one-line sidebar-task-title" dir="auto">
        {title}
      </span>
      <span className="one-line hint">{detail}</span>
    </button>
  );
}
