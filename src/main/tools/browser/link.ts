import type { Readable, Writable } from 'node:stream';
import type { ConnectOverCDPTransport } from 'playwright-core';
import { z } from 'zod';
import { shorten } from '../../../shared/text.ts';
import { Activity } from './activity.ts';
import { Choosers } from './choosers.ts';
import { hideCrashes } from './crashes.ts';
import { openGate, type Paused } from './gate.ts';
import { NetworkEvents } from './network-events.ts';
import type { Owner } from './owner.ts';
import { PageScripts } from './page-scripts.ts';
import { Pdfs } from './pdfs.ts';
import { type Message, pipeTransport } from './pipe.ts';
import { RequestHold } from './request-hold.ts';
import { Wire } from './wire.ts';

const Targets = z.object({ targetInfos: z.array(z.object({ targetId: z.string(), type: z.string() })) });

/** The parts that listen on a Chromium's pipe from its first moment, ahead of Playwright. */
export class Link {
  readonly transport: ConnectOverCDPTransport;
  readonly activity = new Activity();
  readonly scripts = new PageScripts();
  readonly pdfs = new Pdfs(this.scripts);
  readonly hold: RequestHold;
  readonly choosers: Choosers;
  readonly networkEvents: NetworkEvents;
  readonly isGateOpen: () => Promise<boolean>;
  readonly #wire: Wire;
  readonly #listeners: { takes(message: Message): boolean }[];

  constructor(
    input: Writable,
    output: Readable,
    owner: Owner,
    startMs: number,
    note: (text: string) => void,
  ) {
    this.transport = pipeTransport(
      input,
      output,
      (message) => {
        if (message.method) this.activity.see(message.method, message.params ?? {});
        return this.#listeners.some((listener) => listener.takes(message));
      },
      (command) => this.networkEvents.rewrite(command),
    );
    this.#wire = new Wire(this.transport);
    this.networkEvents = new NetworkEvents(this.#wire);
    output.once('close', () => this.#wire.end());
    this.hold = new RequestHold(this.#wire, owner);
    this.choosers = new Choosers(this.#wire, note);
    async function openFile({ request: { url }, resourceType, pass, fail }: Paused): Promise<boolean> {
      if ((await owner.tenant.localFiles?.allows(url)) ?? true) return pass();
      if (resourceType === 'Document')
        note(`${shorten(url, 200)} was not loaded: open such a file with browser_navigate.`);
      return fail('AccessDenied');
    }
    const gate = openGate(this.#wire, startMs, (paused) => {
      if (paused.responseStatusCode || paused.responseErrorReason) void this.pdfs.answered(paused);
      else if (paused.request.url.startsWith('file:')) void openFile(paused);
      else this.hold.paused(paused);
    });
    this.isGateOpen = gate.isOpen;
    this.#listeners = [this.#wire, gate, hideCrashes(), this.networkEvents, this.choosers, this.hold];
  }

  /** The ids of all tabs, also those that Playwright does not know yet. Undefined if the browser does not say. */
  async #tabs(): Promise<string[] | undefined> {
    const { result } = await this.#wire.ask(undefined, 'Target.getTargets', {});
    const targets = Targets.safeParse(result).data?.targetInfos;
    return targets?.filter(({ type }) => type === 'page').map(({ targetId }) => targetId);
  }

  /** Chromium puts off loading a restored tab until it is shown, and Playwright does not list it until then. Gives how many there are. */
  async wakeTabs(): Promise<number> {
    const tabs = (await this.#tabs()) ?? [];
    for (const targetId of tabs) await this.#wire.ask(undefined, 'Target.activateTarget', { targetId });
    return tabs.length;
  }

  /** A Chromium that was started without a window would stay after its last one has closed. */
  quitWithLastTab(): void {
    const check = async (): Promise<void> => {
      if ((await this.#tabs())?.length === 0) this.#wire.send(undefined, 'Browser.close');
    };
    this.#listeners.push({
      takes({ method, sessionId }) {
        if (method === 'Target.detachedFromTarget' && !sessionId) void check();
        return false;
      },
    });
  }
}
