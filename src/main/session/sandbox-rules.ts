import { isIP } from 'node:net';
import type { Rule } from '../../shared/actions/rules.ts';
import { describeRule } from '../../shared/wording/rules.ts';
import { blockedEntries } from '../approval/blocked-entries.ts';
import type { RuleBook } from '../approval/rule-book.ts';
import { blockedPaths, ruledPlaces } from '../approval/ruled-places.ts';
import { isOnSite } from '../approval/sites.ts';
import type { Desktop } from '../desktop/desktop.ts';
import { isLoopback } from '../sandbox/domains.ts';
import type { Connection } from '../sandbox/gate.ts';
import { renewEnclosures } from '../tools/shell/enclosure.ts';
import { inTurn } from '../util/waiting.ts';

/** Another process may add a rule, while a long command runs. */
const LOOK_MS = 500;

interface Parts {
  session: string;
  desktop: Desktop;
  rules: RuleBook;
  dataFolder: string;
}

function covers({ match }: Rule, { host, port }: Connection): boolean {
  const names = isLoopback(host) ? [host, 'localhost', '127.0.0.1', '::1'] : [host];
  const addresses = names.map((name) => `http://${isIP(name) === 6 ? `[${name}]` : name}:${port}`);
  return match.type === 'site' && addresses.some((address) => isOnSite(address, match.site));
}

/** Makes a sandbox itself keep the person's rules on folders and sites, whatever the mode and the program. */
export class SandboxRules {
  readonly #parts: Parts;
  readonly #signal: AbortSignal;
  readonly #inTurn = inTurn();
  #enforced: string | undefined;

  constructor(parts: Parts, signal: AbortSignal) {
    this.#parts = parts;
    this.#signal = signal;
    if (!parts.desktop.sandbox || signal.aborted) return;
    // A fault here shows at the next action, which enforces them afresh.
    const look = () => this.enforce({ ifChanged: true }).catch(() => {});
    // A desktop's programs may be running already.
    void look();
    const timer = setInterval(look, LOOK_MS).unref();
    signal.addEventListener('abort', () => clearInterval(timer));
  }

  /** Why a rule refuses the connection, if one does. */
  async refusal(connection: Connection): Promise<string | undefined> {
    const rule = await this.ruleOn(connection, 'block');
    return rule && `Rule: ${describeRule(rule)}.`;
  }

  async ruleOn(connection: Connection, decision: Rule['decision']): Promise<Rule | undefined> {
    return (await this.#inForce(decision)).find((rule) => covers(rule, connection));
  }

  /** Called before each action too, since a file that a rule names may have come into being. */
  async enforce({ ifChanged = false } = {}): Promise<void> {
    const { sandbox, reach, programs } = this.#parts.desktop;
    if (!sandbox || !programs) return;
    await this.#inTurn(async () => {
      this.#signal.throwIfAborted();
      const rules = await this.#inForce('block');
      const now = JSON.stringify(rules);
      if (ifChanged && now === this.#enforced) return;
      sandbox.gate.endWhere((connection) => rules.some((rule) => covers(rule, connection)));
      const paths = blockedPaths(rules, await ruledPlaces(rules, this.#parts), reach.home);
      const hide = async () =>
        sandbox.mounts.hide(await blockedEntries(paths, reach, programs, this.#signal));
      // A folder that has come into sight may hold what another rule blocks.
      if (await hide()) await hide();
      this.#enforced = now;
    });
  }

  /** Called before and after each action, since a credential file may have arrived. */
  confineScripts(): Promise<void> {
    return renewEnclosures(this.#parts.desktop, this.#signal);
  }

  async #inForce(decision: Rule['decision']): Promise<Rule[]> {
    const { rules, session } = this.#parts;
    return (await rules.inForce()).filter(
      (rule) => rule.decision === decision && (rule.session ?? session) === session,
    );
  }
}
