import { Component, type ReactNode } from 'react';
import { messageOf } from '../../shared/problem.ts';
import { EmptyState } from './empty-state.tsx';

/** Keeps a fault in one view from blanking the window. */
export class Boundary extends Component<{ children: ReactNode }, { message?: string }> {
  override state: { message?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { message: messageOf(error) };
  }

  override render() {
    if (this.state.message === undefined) return this.props.children;
    const text = `Your tasks are not affected. The error was: ${this.state.message}`;
    return (
      <EmptyState heading="h1" icon="alert" title="This view could not be shown" text={text}>
        <button type="button" className="button" onClick={() => location.reload()}>
          Reload
        </button>
      </EmptyState>
    );
  }
}
