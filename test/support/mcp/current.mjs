// A server on the official SDK that speaks only the current revision.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

serveStdio(
  () => {
    const server = new McpServer({ name: 'current', version: '1' });
    server.registerTool('greet', {}, () => ({ content: [{ type: 'text', text: 'Hello' }] }));
    return server;
  },
  { legacy: 'reject' },
);
