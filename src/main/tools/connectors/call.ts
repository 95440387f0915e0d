import { isDeepStrictEqual } from 'node:util';
import { parse, stringify } from 'yaml';
import type { ConnectorTool } from '../../../shared/connectors.ts';
import { Failure, messageOf } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import { mapStrings } from '../../secrets/redactor.ts';
import type { Action } from '../tool.ts';
import { definitionOf, requiredBy } from './catalogue.ts';
import type { Chosen } from './chosen.ts';
import { placesIn } from './places.ts';
import type { Results } from './results.ts';

interface Call {
  connector: string;
  tool: string;
  arguments?: Record<string, unknown>;
}

/** One call to a connector's tool. Its arguments are shown as YAML, which is exact and keeps the lines of a message. */
export function callAction(call: Call, chosen: Chosen, results: Results, caller: 'model' | 'replay'): Action {
  const { name: connector, server } = chosen.connector;
  const input = call.arguments ?? {};
  const name = shorten(call.tool, 128);
  const title = `Use “${name}” (${connector})`;
  const text = Object.keys(input).length > 0 ? stringify(input, { lineWidth: 0 }).slice(0, -1) : undefined;
  let described: { tool: ConnectorTool; places: object } | undefined;
  const current = (signal: AbortSignal): Promise<ConnectorTool> => chosen.tool(call.tool, caller, signal);

  return {
    title,
    async describe(signal) {
      const tool = await current(signal);
      // The server checks the rest. This only spares the person a card for a call that cannot work.
      const lacking = requiredBy(tool.schema).filter((field) => !Object.hasOwn(input, field));
      if (lacking.length > 0)
        throw new Failure(
          `The arguments lack ${shorten(lacking.join(', '), 200)}.`,
          definitionOf(connector, tool),
        );
      const places = await placesIn(input, server);
      described = { tool, places };
      const { version, readOnly } = tool;
      return {
        kind: 'connectors',
        title,
        summary: `Use the tool “${name}” of the connector “${connector}”`,
        text,
        effect: {
          type: 'connector',
          connector,
          tool: tool.name,
          version,
          readOnly,
          text: text ?? '',
          ...places,
        },
      };
    },
    async recheck(signal) {
      if ((await current(signal)).version !== described?.tool.version)
        return 'The connector has changed this tool.';
      const same = isDeepStrictEqual(await placesIn(input, server), described?.places);
      return same ? null : 'A path in its arguments leads somewhere else now.';
    },
    withText(edited) {
      try {
        return { ...call, arguments: parse(`${edited}\n`, { logLevel: 'error' }) ?? {} };
      } catch (error) {
        const [cause] = messageOf(error).split(/:?\n/);
        throw new Failure(
          `The person edited the arguments, and they cannot be read (${cause}).`,
          'Nothing was sent.',
        );
      }
    },
    async run({ signal, reveal }) {
      const tool = described?.tool ?? (await current(signal));
      const connection = await chosen.connection();
      return results.take(await connection.call(tool, mapStrings(input, reveal), signal), connection.redact);
    },
  };
}
