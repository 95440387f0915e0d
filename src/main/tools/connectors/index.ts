import type { ToolProvider } from '../tool.ts';

/** The tools of the MCP servers that were chosen for the task. With none, nothing more is loaded. */
export const connectorsTool: ToolProvider = {
  async open(context) {
    if (!context.options.connectors?.length) return undefined;
    return (await import('./connector-tools.ts')).openConnectorTools(context, await context.connectors());
  },
};
