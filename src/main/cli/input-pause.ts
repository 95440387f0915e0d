import { pauseOnInput } from '../queue/pause-on-input.ts';
import type { Running } from '../queue/runner.ts';
import { Ending } from '../session/ending.ts';
import { print } from './output.ts';

/** At a terminal, the person's own mouse and keyboard pause a task on their display, and Enter resumes it. */
export class InputPause {
  #run: Running['run'] | undefined;

  watch(running: Running): void {
    this.#run = running.run;
    const { controls } = running.run;
    void pauseOnInput(running, (problem) => {
      if (process.stdin.readableEnded) controls.end(new Ending('limit', problem));
      else controls.pause('input', problem);
    });
  }

  /** Call once the pause has been announced. */
  offerResume(): void {
    print('Press Enter here to go on, or Ctrl+C to stop.');
    const stop = (): void => this.#run?.stop();
    // A terminal hands over its input a line at a time.
    process.stdin.once('end', stop).once('data', () => {
      process.stdin.off('end', stop);
      this.#run?.controls.resume();
    });
  }
}
