import { pauseOnInput } from '../queue/pause-on-input.ts';
import type { Running } from '../queue/runner.ts';
import { print } from './output.ts';

/** At a terminal, the person's own mouse and keyboard pause a task on their display, and Enter resumes it. */
export class GivingWay {
  #run: Running['run'] | undefined;
  #pausing = false;

  /** Whether the pause that is now beginning can be ended here. Any other ends the command. */
  get resumes(): boolean {
    return this.#pausing;
  }

  watch(running: Running): void {
    this.#run = running.run;
    const { controls } = running.run;
    void pauseOnInput(running, (problem) => {
      this.#pausing = !process.stdin.readableEnded;
      controls.pause('input', problem);
      this.#pausing = false;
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
