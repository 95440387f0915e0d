/** The two other tools, each driven as its own agents drive it. A click gives all the text that a model would get. */
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { tempFolder } from '../../test/support/temp.ts';

export interface Peer {
  open(url: string): Promise<string>;
  /** `page` is the last text that it gave. */
  click(name: string, page: string): Promise<string>;
}

const refOf = (name: string, page: string) => new RegExp(`button "${name}".*?ref=(\\w+)`).exec(page)![1]!;

export function agentBrowser(folder: string, chromium: string, env: object): Peer {
  const program = join(folder, `node_modules/agent-browser/bin/agent-browser-linux-${process.arch}`);
  chmodSync(program, 0o755);
  const own = { HOME: tempFolder(), AGENT_BROWSER_HEADED: '1', AGENT_BROWSER_EXECUTABLE_PATH: chromium };
  const run = async (...args: string[]) =>
    (await execa(program, args, { env: { ...env, ...own }, extendEnv: false })).stdout;
  return {
    open: async (url) => (await run('open', url)) + (await run('snapshot')),
    click: async (name, page) => (await run('click', `@${refOf(name, page)}`)) + (await run('snapshot')),
  };
}

export async function playwrightMcp(folder: string, chromium: string, env: object): Promise<Peer> {
  const args = [
    join(folder, 'node_modules/@playwright/mcp/cli.js'),
    '--isolated',
    '--executable-path',
    chromium,
  ];
  const options = {
    cwd: tempFolder(),
    env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
    extendEnv: false,
    reject: false,
  };
  const server = execa(process.execPath, args, options);
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  const send = (message: object) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  let id = 0;
  async function ask(method: string, params: object) {
    send({ id: ++id, method, params });
    for (;;) {
      const answer = JSON.parse((await lines.next()).value);
      if (answer.id === id) return answer.result;
    }
  }
  async function call(name: string, input: object): Promise<string> {
    const { content, isError } = await ask('tools/call', { name, arguments: input });
    const text = content.map((part: { text?: string }) => part.text).join('\n');
    if (isError) throw new Error(text);
    return text;
  }
  await ask('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'bench', version: '1' },
  });
  send({ method: 'notifications/initialized' });
  // An action's own result only names a file that holds the page.
  const thenRead = async (said: string) => said + (await call('browser_snapshot', {}));
  return {
    open: (url) => call('browser_navigate', { url }).then(thenRead),
    click: (name, page) => call('browser_click', { element: name, target: refOf(name, page) }).then(thenRead),
  };
}
