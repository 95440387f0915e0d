import { isDeepStrictEqual } from 'node:util';
import {
  Connector,
  type ConnectorReview,
  type GivenConnector,
  type ShownConnector,
  type ToolPolicy,
} from '../../shared/connectors.ts';
import { Failure } from '../../shared/problem.ts';
import { ownerFor, placeholderFor } from '../../shared/secrets.ts';
import { shorten } from '../../shared/text.ts';
import type { RuleBook } from '../approval/rule-book.ts';
import { comesFromTask } from '../programs/lineage.ts';
import type { SecretSet, Secrets } from '../secrets/secrets.ts';
import type { Vault } from '../secrets/vault.ts';
import type { Store } from '../store/store.ts';
import { proxiedFetch } from '../util/proxy.ts';
import type { Connection, ConnectionParts, Offering } from './connection.ts';
import {
  isSafeAddress,
  lastingPlace,
  loginEntry,
  NeedsSignIn,
  secretsOf,
  withoutCredentials,
} from './credentials.ts';
import { readGiven, tidyName } from './given.ts';
import { lastSeen, type Seen, seenCollection } from './seen.ts';
import type { SignInOptions } from './sign-in.ts';
import { rulesFor, shownTool } from './tool-rules.ts';

function requirePerson(): void {
  if (comesFromTask())
    throw new Failure(
      'A program that a task started cannot add a connector, or loosen its rules.',
      'Do it in Settings.',
    );
}

export interface ConnectorsParts {
  store: Store;
  secrets: Secrets;
  vault: Vault;
  rules: RuleBook;
  env: NodeJS.ProcessEnv;
}

/** The person's MCP servers. The SDK is loaded only when one is started. */
export class Connectors {
  readonly #parts: ConnectorsParts;
  readonly #saved;

  constructor(parts: ConnectorsParts) {
    this.#parts = parts;
    this.#saved = parts.store.documents('connectors', Connector);
  }

  async get(name: string): Promise<Connector> {
    const found = (await this.#saved.list()).find((each) => each.name === tidyName(name));
    if (found) return found;
    throw new Failure(
      `There is no connector “${shorten(name, 60)}”.`,
      'Look in Settings, or run “deskhand connector list”.',
    );
  }

  async list(): Promise<ShownConnector[]> {
    return Promise.all((await this.#saved.list()).map(({ name }) => this.show(name)));
  }

  async show(name: string): Promise<ShownConnector> {
    const connector = await this.get(name);
    const [seen, rules, login] = await Promise.all([
      lastSeen(this.#parts.store, connector.name),
      this.#parts.rules.list(),
      this.#parts.vault.placeOf(loginEntry(connector.name)).catch(() => null),
    ]);
    const { state = 'unchecked', checkedAt, about, problem, tools = [] } = seen ?? {};
    const shown = tools.map((tool) => shownTool(rules, connector.name, tool));
    return { ...connector, state, signedIn: login !== null, checkedAt, about, problem, tools: shown };
  }

  /** What adding would do. Nothing is stored or started. */
  async review(given: GivenConnector): Promise<ConnectorReview[]> {
    const { secrets, vault } = this.#parts;
    const found = readGiven(given).map(withoutCredentials);
    const [saved, stored] = await Promise.all([this.#saved.list(), secrets.list()]);
    const inKeyring = found.some(({ values }) => values.size > 0) && (await vault.keyringAvailable());
    const place = inKeyring ? 'the system keyring' : 'a file that only you can read';
    return found.map(({ connector, values }) => {
      const { name, server } = connector;
      const notes = [
        server.type === 'stdio'
          ? 'This program runs as you, outside any sandbox. Add it only if you trust who made it.'
          : `The arguments of each call are sent to this address${isSafeAddress(server.url) ? '' : ', unencrypted'}.`,
        ...secretsOf(connector).flatMap((secret) => {
          const mark = placeholderFor(secret);
          if (values.has(secret))
            return `${mark} stands for the value that you gave, which is kept in ${place}.`;
          return stored.some((each) => each.name === secret)
            ? `It is given your stored secret ${mark}.`
            : `It needs the secret ${mark}, which is not stored yet.`;
        }),
        ...(saved.some((each) => each.name === name) ? ['It replaces the connector of that name.'] : []),
      ];
      return { ...connector, notes };
    });
  }

  /** Stores what `review` showed, and gives the names. Nothing is started. */
  async add(given: GivenConnector): Promise<string[]> {
    requirePerson();
    const { secrets, vault } = this.#parts;
    const found = readGiven(given).map(withoutCredentials);
    for (const { connector, values } of found) {
      const { name, server } = connector;
      for (const [secret, value] of values)
        await secrets.save({
          name: secret,
          value,
          program: ownerFor(name),
          place: await lastingPlace(vault),
        });
      const earlier = (await this.#saved.list()).find((each) => each.name === name);
      if (!isDeepStrictEqual(earlier?.server, JSON.parse(JSON.stringify(server))))
        await this.#forget(name, secretsOf(connector));
      await this.#saved.put(name, connector);
    }
    return found.map(({ connector }) => connector.name);
  }

  async remove(given: string): Promise<void> {
    const { name } = await this.get(given);
    await this.#saved.delete(name);
    await this.#forget(name, []);
  }

  /** Starts the server, asks for its tools, and ends it. A fault shows in the state. */
  async check(name: string): Promise<ShownConnector> {
    const connection = await this.connect(await this.get(name), await this.#parts.secrets.load());
    try {
      await connection.offering(new AbortController().signal);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
    } finally {
      await connection.close();
    }
    return this.show(name);
  }

  /** A tool with a `version` is allowed only if it is still the one that the person saw. */
  async setPolicy(
    name: string,
    tools: { name: string; version?: string }[],
    policy: ToolPolicy,
  ): Promise<void> {
    if (policy !== 'block') requirePerson();
    const { rules } = this.#parts;
    const { name: connector, tools: known } = await this.show(name);
    const chosen = tools.map((wanted) => {
      const tool = known.find((each) => each.name === wanted.name);
      if (tool) return { ...tool, ...wanted };
      throw new Failure(
        `The connector “${connector}” has no tool “${shorten(wanted.name, 60)}”.`,
        `Run “deskhand connector check ${connector}” for its tools.`,
      );
    });
    for (const { name: tool, version } of chosen) {
      const earlier = rulesFor(await rules.list(), connector, tool);
      const match = { type: 'tool', connector, tool } as const;
      // The new rule comes first, so that a running task never finds the tool with none.
      if (policy === 'allow') await rules.add({ decision: policy, match: { ...match, version } });
      else if (policy !== 'default') await rules.add({ decision: policy, match });
      for (const { id, decision } of earlier) if (decision !== policy) await rules.remove(id);
    }
  }

  async signIn(name: string, options: SignInOptions): Promise<ShownConnector> {
    const parts = await this.#partsFor(await this.get(name), await this.#parts.secrets.load());
    await (await import('./sign-in.ts')).signIn(parts, options);
    return this.check(name);
  }

  async signOut(name: string): Promise<void> {
    const connector = await this.get(name);
    if (!(await this.show(name)).signedIn) return;
    await this.#parts.vault.delete(loginEntry(connector.name));
    await this.#note(connector, new NeedsSignIn(connector.name));
  }

  /** The caller closes it. */
  async connect(connector: Connector, secrets: SecretSet): Promise<Connection> {
    return new (await import('./connection.ts')).Connection(await this.#partsFor(connector, secrets));
  }

  async #partsFor(connector: Connector, secrets: SecretSet): Promise<ConnectionParts> {
    const { vault, store, env } = this.#parts;
    const login = new (await import('./login.ts')).Login(connector, vault, store.folder);
    let last: unknown;
    const seen = async (result: Offering | Failure): Promise<void> => {
      if (!isDeepStrictEqual(result, last)) await this.#note(connector, result);
      last = result;
    };
    return { connector, secrets, login, fetch: proxiedFetch(env), seen };
  }

  async #note(connector: Connector, result: Offering | Failure): Promise<void> {
    // It may have been removed or replaced while it ran.
    if (!(await this.#saved.list()).some((each) => isDeepStrictEqual(each, connector))) return;
    const state = result instanceof NeedsSignIn ? 'sign-in' : 'failed';
    const seen: Omit<Seen, 'checkedAt'> =
      result instanceof Failure
        ? {
            tools: [],
            ...(await lastSeen(this.#parts.store, connector.name)),
            state,
            problem: result.problem,
          }
        : { ...result, state: 'ready' };
    await this.#parts.store.putDocuments(seenCollection(connector.name), [
      ['seen', { ...seen, checkedAt: Date.now() }],
    ]);
  }

  /** Drops what was granted to an earlier server of this name. Rules that ask or block stay. */
  async #forget(name: string, keptSecrets: string[]): Promise<void> {
    const { store, rules, secrets, vault } = this.#parts;
    await store.deleteDocument(seenCollection(name), 'seen');
    for (const { id, decision } of rulesFor(await rules.list(), name))
      if (decision === 'allow') await rules.remove(id);
    await vault.delete(loginEntry(name));
    for (const secret of await secrets.list()) {
      const isOwn = secret.program === ownerFor(name) && secret.place !== 'environment';
      if (isOwn && !keptSecrets.includes(secret.name)) await secrets.remove(secret.name);
    }
  }
}
