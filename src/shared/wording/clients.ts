export const CLIENTS = {
  claude: 'Claude Code',
  codex: 'Codex',
  gemini: 'Gemini CLI',
  code: 'VS Code',
  json: 'Cursor, or another that takes JSON',
} as const;
export type Client = keyof typeof CLIENTS;

const quoted = (word: string): string =>
  /^[\w./=-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** What to paste so that the client starts Deskhand's MCP server. */
export function clientLine(client: Client, command: string, askInClient: boolean): string {
  const args = ['mcp', ...(askInClient ? ['--ask-in-client'] : [])];
  const line = [command, ...args].map(quoted).join(' ');
  switch (client) {
    case 'claude':
      return `claude mcp add --scope user deskhand -- ${line}`;
    case 'codex':
      return `codex mcp add deskhand -- ${line}`;
    case 'gemini':
      return `gemini mcp add --scope user deskhand ${quoted(command)} -- ${args.join(' ')}`;
    case 'code':
      return `code --add-mcp ${quoted(JSON.stringify({ name: 'deskhand', command, args }))}`;
    case 'json':
      return JSON.stringify({ mcpServers: { deskhand: { command, args } } });
  }
}
