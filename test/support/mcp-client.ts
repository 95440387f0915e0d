import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { LAUNCHER } from './deskhand.ts';

interface Options {
  /** The current revision, where otherwise it opens as clients of the previous one do. */
  modern?: boolean;
  /** Answers the server's questions, as the person would. */
  onQuestion?(message: string): boolean;
}

/** The official client, connected to the built `deskhand mcp`. */
export async function connectClient(
  env: Record<string, any>,
  flags: string[] = [],
  { modern, onQuestion }: Options = {},
) {
  const client = new Client(
    { name: 'Test agent', version: '1' },
    {
      capabilities: onQuestion ? { elicitation: { form: {} } } : {},
      ...(modern && { versionNegotiation: { mode: 'auto' } }),
    },
  );
  if (onQuestion)
    client.setRequestHandler('elicitation/create', ({ params }) => ({
      action: 'accept',
      content: { approve: onQuestion(params.message) },
    }));
  await client.connect(new StdioClientTransport({ command: LAUNCHER, args: ['mcp', ...flags], env }));
  const progress: string[] = [];
  async function call(name: string, input: object = {}, signal?: AbortSignal) {
    const onprogress = ({ message }: any) => progress.push(message);
    const { content, isError }: any = await client.callTool(
      { name, arguments: { ...input } },
      { signal, onprogress, resetTimeoutOnProgress: true },
    );
    const text = content.flatMap((part: any) => part.text ?? []).join('\n');
    return { text, isError, pictures: content.filter(({ type }: any) => type === 'image') };
  }
  return { client, call, progress };
}
