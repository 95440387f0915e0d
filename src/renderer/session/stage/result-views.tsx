import './result-views.css';
import { type ReactNode, useLayoutEffect, useRef } from 'react';
import type { Step } from '../../../shared/sessions/timeline.ts';
import { showInvisible } from '../../../shared/text.ts';
import { Icon, type IconName } from '../../widgets/icon.tsx';
import { ScrollBox } from '../../widgets/scroll-box.tsx';
import { type Progress, resultText, stepDetail, thumbnailOf } from '../step-words.ts';
import { Diff } from './diff.tsx';
import { plainOutput } from './terminal-text.ts';

/** What a step shows besides pictures, if anything. */
export function resultViewOf(step: Step, progress: Progress, output: string | undefined): ReactNode {
  const { description, finished } = step;
  const view = finished?.view;
  if (view?.type === 'terminal' || (description.effect.type === 'command' && view?.type !== 'text')) {
    return (
      <Terminal
        key={step.number}
        command={description.text ?? description.title}
        output={view?.type === 'terminal' ? view.output : finished ? resultText(step) : (output ?? '')}
        status={stepDetail(step, progress).text}
      />
    );
  }
  if (view?.type === 'page') {
    return (
      <Sheet icon="globe" title={view.title || 'Untitled page'} detail={view.url}>
        <Words text={view.text ?? resultText(step)} />
      </Sheet>
    );
  }
  const diff = view?.type === 'edit' ? view.diff : finished?.outcome !== 'failed' && description.diff;
  if (diff) {
    return (
      <Sheet icon="diff" title={description.title} detail={view?.type === 'edit' ? view.path : 'Not applied'}>
        <Diff diff={diff} />
      </Sheet>
    );
  }
  if (description.effect.type === 'connector') {
    return (
      <Sheet icon="note" title={description.title}>
        {description.text && (
          <div className="sheet-arguments">
            <Words text={showInvisible(description.text)} code />
          </div>
        )}
        <Words text={resultText(step)} />
      </Sheet>
    );
  }
  const offScreen = typeof thumbnailOf(step) === 'string';
  const text = view?.type === 'text' ? view.text : offScreen && (resultText(step) || description.text);
  if (!text) return undefined;
  return (
    <Sheet icon="note" title={description.title} detail={description.place}>
      <Words text={text} code={description.kind === 'files'} />
    </Sheet>
  );
}

/** The whole of what was typed, which the step's title may shorten. */
export function typedViewOf({ description: { effect, text, title, place } }: Step): ReactNode {
  if (effect.type !== 'text' || !text || title.includes(text)) return undefined;
  return (
    <Sheet icon="note" title={title} detail={place}>
      <Words text={showInvisible(text)} />
    </Sheet>
  );
}

function Words({ text, code }: { text: string; code?: boolean }) {
  const Tag = code ? 'pre' : 'p';
  return (
    <Tag className="prose sheet-words" dir={code ? 'ltr' : 'auto'}>
      {text}
    </Tag>
  );
}

function Sheet(props: { icon: IconName; title: string; detail?: string; children: ReactNode }) {
  return (
    <div className="sheet">
      <div className="sheet-bar">
        <Icon name={props.icon} />
        <bdi className="one-line field-label">{showInvisible(props.title)}</bdi>
        <span className="one-line hint grow" title={props.detail}>
          {showInvisible(props.detail ?? '')}
        </span>
      </div>
      <ScrollBox label="Result" className="sheet-body">
        {props.children}
      </ScrollBox>
    </div>
  );
}

function Terminal({ command, output, status }: { command: string; output: string; status: string }) {
  const box = useRef<HTMLDivElement>(null);
  const atEnd = useRef(true);
  useLayoutEffect(() => {
    if (output && atEnd.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [output]);
  return (
    <ScrollBox
      ref={box}
      label="Terminal output"
      className="terminal"
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        atEnd.current = scrollHeight - scrollTop - clientHeight < 24;
      }}
    >
      <pre className="prose terminal-command">{showInvisible(command)}</pre>
      <pre className="prose">{plainOutput(output)}</pre>
      <p className="terminal-status">{status}</p>
    </ScrollBox>
  );
}
