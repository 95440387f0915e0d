import type { Server, ShownConnector, ToolPolicy } from '../connectors.ts';
import { counted, showInvisible } from '../text.ts';

export const TOOL_POLICY_LABELS: Record<ToolPolicy, string> = {
  default: 'Asks',
  allow: 'Allowed',
  ask: 'Always asks',
  block: 'Blocked',
};

export function connectorState({ state, tools }: ShownConnector): string {
  if (state === 'ready') return `Ready · ${counted(tools.length, 'tool')}`;
  return { unchecked: 'Not started yet', 'sign-in': 'Needs you to sign in', failed: 'Failed' }[state];
}

const word = (text: string): string =>
  /^[\w@%+=:,./{}-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

/** All that decides what runs, or where requests go, a line for each part. */
export function serverLines(server: Server): string[] {
  const lines =
    server.type === 'stdio'
      ? [
          [server.command, ...server.args].map(word).join(' '),
          ...Object.entries(server.env).map(([name, value]) => `with ${name}=${word(value)}`),
          ...(server.cwd ? [`in ${server.cwd}`] : []),
        ]
      : [
          server.url,
          ...Object.entries(server.headers).map(([name, value]) => `with ${name}: ${value}`),
          ...(server.oauth?.clientId ? [`as the client ${server.oauth.clientId}`] : []),
        ];
  return lines.map((line) => showInvisible(line).replaceAll('\n', '⏎'));
}
