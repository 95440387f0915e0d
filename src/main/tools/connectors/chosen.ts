import type { Connector, ConnectorTool } from '../../../shared/connectors.ts';
import { Failure } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import type { Connection, Offering } from '../../connectors/connection.ts';
import type { Connectors } from '../../connectors/connectors.ts';
import type { SecretSet } from '../../secrets/secret-set.ts';

/** One connector during a session. Its server starts when it is first needed. */
export class Chosen {
  readonly connector: Connector;
  /** As the model was last told of them. */
  tools: readonly ConnectorTool[];
  readonly #connectors: Connectors;
  readonly #secrets: SecretSet;
  #connection: Promise<Connection> | undefined;

  constructor(
    connector: Connector,
    seen: Pick<Offering, 'tools'> | undefined,
    connectors: Connectors,
    secrets: SecretSet,
  ) {
    this.connector = connector;
    this.tools = seen?.tools ?? [];
    this.#connectors = connectors;
    this.#secrets = secrets;
  }

  get name(): string {
    return this.connector.name;
  }

  connection(): Promise<Connection> {
    this.#connection ??= this.#connectors.connect(this.connector, this.#secrets);
    return this.#connection;
  }

  async refresh(signal: AbortSignal): Promise<Offering> {
    const offering = await this.#offering(signal);
    this.tools = offering.tools;
    return offering;
  }

  /** The tool as the server has it now. One that has changed is refused to the model until it is looked up again. */
  async tool(name: string, caller: 'model' | 'replay', signal: AbortSignal): Promise<ConnectorTool> {
    const told = this.tools.find((tool) => tool.name === name);
    const now = (await this.#offering(signal)).tools.find((tool) => tool.name === name);
    if (!now) {
      const cause = `The connector “${this.name}” ${told ? 'no longer has the' : 'has no'} tool “${shorten(name, 128)}”.`;
      throw new Failure(cause, 'Look for another with find_connector_tools.');
    }
    if (!told) this.tools = [...this.tools, now];
    if (!told || told.version === now.version || caller === 'replay') return now;
    throw new Failure(
      `The connector “${this.name}” has changed its tool “${name}”, so it was not called.`,
      'Look it up with find_connector_tools, and call it again if it still fits.',
    );
  }

  async close(): Promise<void> {
    await (await this.#connection)?.close();
  }

  async #offering(signal: AbortSignal): Promise<Offering> {
    const { server } = await this.#connectors.get(this.name);
    if (JSON.stringify(server) !== JSON.stringify(this.connector.server))
      throw new Failure(
        `The connector “${this.name}” has been replaced since this task began.`,
        'Go on without it.',
      );
    return (await this.connection()).offering(signal);
  }
}
