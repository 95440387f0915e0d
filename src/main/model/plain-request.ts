import type { MessageCreateParamsBase as Request } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { ModelInfo } from './models.ts';

/** The request with only the fields that every server of the Messages API knows. */
export function plainRequest(request: Request, model: ModelInfo): Request {
  const { system = '', messages, tools, tool_choice, output_config } = request;
  const schema = output_config?.format?.schema;
  const paragraphs = [
    ...(typeof system === 'string' ? [system] : system.map(({ text }) => text)),
    schema
      ? `Answer with nothing but JSON that fits this schema, and no code fence: ${JSON.stringify(schema)}`
      : '',
  ];
  return {
    model: request.model,
    max_tokens: Math.min(request.max_tokens, model.maxOutputTokens),
    system: paragraphs.filter(Boolean).join('\n\n'),
    messages,
    ...(tools && { tools }),
    ...(tool_choice && { tool_choice }),
  };
}
