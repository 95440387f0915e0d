import type { Rule } from '../../shared/actions/rules.ts';
import type { ConnectorTool, ShownTool } from '../../shared/connectors.ts';

/** The rules about a connector's tools, or about one of them. */
export function rulesFor(rules: readonly Rule[], connector: string, tool?: string): Rule[] {
  return rules.filter(
    ({ match }) =>
      match.type === 'tool' && match.connector === connector && (tool ?? match.tool) === match.tool,
  );
}

/** A tool, with the strictest of the rules that hold for it in every task. */
export function shownTool(rules: readonly Rule[], connector: string, tool: ConnectorTool): ShownTool {
  const { schema: _, ...shown } = tool;
  const own = rulesFor(rules, connector, tool.name).filter(({ session }) => !session);
  const policy = (['block', 'ask', 'allow'] as const).find((each) =>
    own.some(({ decision }) => decision === each),
  );
  const isCurrent = own.some(({ match }) => match.type === 'tool' && match.version === tool.version);
  return policy === 'allow' && !isCurrent
    ? { ...shown, policy: 'default', changed: true }
    : { ...shown, policy: policy ?? 'default' };
}
