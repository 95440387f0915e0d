import { createHash } from 'node:crypto';
import { type CallToolResult, Client, ProtocolError, type Tool } from '@modelcontextprotocol/client';
import metadata from '../../../package.json' with { type: 'json' };
import type { Connector, ConnectorTool } from '../../shared/connectors.ts';
import { Failure } from '../../shared/problem.ts';
import { shorten } from '../../shared/text.ts';
import { mapStrings } from '../secrets/redactor.ts';
import type { SecretSet } from '../secrets/secret-set.ts';
import { unlessAborted } from '../util/waiting.ts';
import { NeedsSignIn, revealed } from './credentials.ts';
import { faultOf, timeoutOf } from './faults.ts';
import { reachServer } from './http.ts';
import type { Line } from './line.ts';
import type { Login } from './login.ts';
import { startServer } from './stdio.ts';

const MAX_TOOLS = 2000;
/** A call that reports progress may take this many times the timeout. */
const PATIENCE = 10;

export interface Offering {
  about: string;
  /** The server's advice on using its tools. */
  instructions: string;
  tools: ConnectorTool[];
}

export interface ConnectionParts {
  connector: Connector;
  secrets: SecretSet;
  login: Login;
  fetch: typeof fetch;
  /** Is told what the server offers, or why it did not say. */
  seen(result: Offering | Failure): Promise<void>;
}

interface Link {
  line: Line;
  client: Client;
}

export function newClient(mode: 'auto' | 'legacy'): Client {
  return new Client(
    { name: 'deskhand', version: metadata.version },
    { versionNegotiation: { mode }, logger: {} },
  );
}

/** One connector's server. It starts on first use, and again after a fault. No call is ever sent twice. */
export class Connection {
  readonly #parts: ConnectionParts;
  #link: Link | undefined;
  #closing: Promise<unknown> = Promise.resolve();

  constructor(parts: ConnectionParts) {
    this.#parts = parts;
  }

  /** Also hides the tokens of a sign-in, which the session does not know. */
  redact = (text: string): string => this.#parts.login.redact(this.#parts.secrets.redact(text));

  /** Asks afresh each time, since a server need not announce a change. */
  async offering(signal: AbortSignal): Promise<Offering> {
    const list = (): Promise<Offering> => this.#use(signal, (client, stop) => this.#list(client, stop));
    const wasOpen = this.#link !== undefined;
    try {
      // It may have ended, or forgotten the session, since it was last used.
      const offering = await (wasOpen ? list().catch(list) : list());
      await this.#parts.seen(offering);
      return offering;
    } catch (error) {
      if (!signal.aborted && error instanceof Failure) await this.#parts.seen(error);
      throw error;
    }
  }

  async call(
    tool: ConnectorTool,
    input: Record<string, unknown>,
    signal: AbortSignal,
  ): Promise<CallToolResult> {
    const timeout = timeoutOf(this.#parts.connector);
    // With no schema for the result, the SDK cannot report as failed a call that was carried out.
    const toolDefinition = { name: tool.name, inputSchema: tool.schema } as Tool;
    const patient = {
      timeout,
      maxTotalTimeout: timeout * PATIENCE,
      resetTimeoutOnProgress: true,
      onprogress() {},
    };
    try {
      return await this.#use(signal, (client, stop) =>
        client.callTool({ name: tool.name, arguments: input }, { ...patient, toolDefinition, signal: stop }),
      );
    } catch (error) {
      if (signal.aborted || this.#link || error instanceof NeedsSignIn || !(error instanceof Failure))
        throw error;
      throw new Failure(
        error.problem.cause,
        'The call may have taken effect, so look before you repeat it. The next call connects again.',
      );
    }
  }

  async close(): Promise<void> {
    this.#drop();
    await this.#closing;
  }

  async #use<T>(signal: AbortSignal, work: (client: Client, stop: AbortSignal) => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    let link = this.#link;
    const open = async (mode: 'auto' | 'legacy'): Promise<Link> => {
      this.#drop();
      await this.#closing;
      link = { line: await this.#openLine(), client: newClient(mode) };
      this.#link = link;
      const connecting = link.client.connect(link.line.transport, {
        timeout: timeoutOf(this.#parts.connector),
      });
      await unlessAborted(connecting, AbortSignal.any([signal, link.line.broken]));
      return link;
    };
    let connected = false;
    try {
      const { client, line } = link ?? (await this.#negotiate(open));
      connected = true;
      const stop = AbortSignal.any([signal, line.broken]);
      return await unlessAborted(work(client, stop), stop);
    } catch (error) {
      const fault = faultOf(error, this.#parts.connector, this.redact, link?.line);
      if (!connected || !(error instanceof ProtocolError)) this.#drop();
      throw signal.aborted ? signal.reason : fault;
    }
  }

  /** Some older programs end or fall silent when asked for the newer revision, so a program is offered the older first. */
  async #negotiate(open: (mode: 'auto' | 'legacy') => Promise<Link>): Promise<Link> {
    if (this.#parts.connector.server.type === 'http') return open('auto');
    return open('legacy').catch((error: unknown) => {
      if (error instanceof ProtocolError) return open('auto');
      throw error;
    });
  }

  async #openLine(): Promise<Line> {
    const { connector, secrets, login, fetch } = this.#parts;
    const server = revealed(connector, secrets);
    if (server.type === 'http') return reachServer(server, fetch, await login.bearer(server));
    return startServer(server, secrets).catch((error: unknown) => {
      if (!(error instanceof Failure)) throw error;
      const { cause, fix } = error.problem;
      throw new Failure(`The connector “${connector.name}” could not start. ${this.redact(cause)}`, fix);
    });
  }

  #drop(): void {
    const link = this.#link;
    this.#link = undefined;
    if (link) this.#closing = link.line.close().then(() => link.client.close().catch(() => {}));
  }

  async #list(client: Client, signal: AbortSignal): Promise<Offering> {
    const { connector } = this.#parts;
    const { tools } = await client.listTools(undefined, {
      signal,
      timeout: timeoutOf(connector),
      cacheMode: 'bypass',
    });
    if (tools.length > MAX_TOOLS)
      throw new Failure(
        `The connector “${connector.name}” has more than ${MAX_TOOLS} tools.`,
        'Have it offer fewer.',
      );
    const { name = 'A server', version = '' } = client.getServerVersion() ?? {};
    const hidden = <T>(value: T): T => mapStrings(value, (text) => this.redact(text).toWellFormed());
    const described = hidden(tools).map(({ name, description = '', inputSchema: schema, annotations }) => {
      const tool = { name, description, schema, readOnly: annotations?.readOnlyHint === true };
      const hash = createHash('sha256').update(JSON.stringify([connector.server, tool]));
      return { ...tool, version: hash.digest('hex').slice(0, 16) };
    });
    return {
      about: `${shorten(hidden(`${name} ${version}`), 80)} · MCP ${client.getNegotiatedProtocolVersion()}`,
      instructions: hidden(client.getInstructions() ?? ''),
      tools: [...new Map(described.map((tool) => [tool.name, tool])).values()],
    };
  }
}
