// Runs one peer from the folder that it is installed in. Each line of input is a point to click, and each line of
// output has the time that the click and a screenshot took, and the picture.
import { createInterface } from 'node:readline';

const PEERS = {
  async 'cua-driver'() {
    const { CuaDriver } = await import('@trycua/cua-driver');
    const driver = CuaDriver.create(undefined);
    async function call(name, input) {
      const result = await driver.callTool(name, JSON.stringify(input));
      if (result.isError) throw new Error(`${name}: ${result.text}`);
      return result;
    }
    return async (x, y) => {
      await call('click', { x, y, scope: 'desktop' });
      return (await call('get_desktop_state', {})).images[0].dataBase64;
    };
  },
  async 'computer-use-mcp'() {
    const { Client } = await import('@modelcontextprotocol/sdk/client/index.js');
    const { StdioClientTransport } = await import('@modelcontextprotocol/sdk/client/stdio.js');
    const client = new Client({ name: 'bench', version: '1' });
    const server = { command: 'node', args: ['node_modules/computer-use-mcp/dist/main.js'] };
    await client.connect(new StdioClientTransport({ ...server, env: process.env, stderr: 'ignore' }));
    async function call(input) {
      const result = await client.callTool({ name: 'computer', arguments: input });
      if (result.isError) throw new Error(JSON.stringify(result.content));
      return result.content;
    }
    return async (x, y) => {
      await call({ action: 'left_click', coordinate: [x, y] });
      return (await call({ action: 'get_screenshot' })).find(({ type }) => type === 'image').data;
    };
  },
};

const step = await PEERS[process.argv[2]]();
for await (const line of createInterface(process.stdin)) {
  const start = performance.now();
  const data = await step(...JSON.parse(line));
  console.log(JSON.stringify({ time: performance.now() - start, data }));
}
process.exit();
