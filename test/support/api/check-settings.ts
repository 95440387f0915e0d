import { type Model, TOOLSET } from './models.ts';
import { demand, demandFields } from './refusal.ts';

export const COMPACTION_BETA = 'compact-2026-09-04';
export const BINDING_BETA = 'thinking-binding-controls-2026-08-01';

/** The betas whose rules are modelled here. The service refuses a name that it does not know. */
const BETAS =
  `${COMPACTION_BETA} ${BINDING_BETA} compact-2026-01-12 computer-use-2025-01-24 computer-use-2025-11-24
  context-management-2025-06-27 fine-grained-tool-streaming-2025-05-14 interleaved-thinking-2025-05-14
  thinking-display-titles-2026-12-01 thinking-display-updates-2026-08-18`.split(/\s+/);

export const MEMBERS = `screenshot zoom left_click right_click middle_click double_click triple_click
  left_click_drag mouse_move left_mouse_down left_mouse_up cursor_position scroll type key hold_key wait`.split(
  /\s+/,
);

const SCREEN = 'display_width_px! display_height_px! display_number';
const BUILT_IN: Record<string, { name: string; fields?: string; beta?: string }> = {
  computer_20251124: { name: 'computer', fields: `${SCREEN} enable_zoom`, beta: 'computer-use-2025-11-24' },
  computer_20250124: { name: 'computer', fields: SCREEN, beta: 'computer-use-2025-01-24' },
  bash_20250124: { name: 'bash' },
  text_editor_20250728: { name: 'str_replace_based_edit_tool', fields: 'max_characters' },
  memory_20250818: { name: 'memory' },
  wait_20261101: { name: 'wait', fields: 'max_wait_seconds' },
};
const TOOLSETS: Record<string, string> = { [TOOLSET]: 'computer', browser_toolset_20260801: 'browser' };
const ANY_TOOL = 'name! type cache_control allowed_callers defer_loading input_examples strict';

export function checkTopLevel(body: any, betas: string[]) {
  for (const beta of betas) {
    demand(BETAS.includes(beta), `Unexpected value(s) \`${beta}\` for the \`anthropic-beta\` header`);
  }
  for (const name of ['temperature', 'top_p', 'top_k']) {
    demand(body?.[name] === undefined, `${name}: sampling parameters are not supported in this API version`);
  }
  const fields = [
    'model! max_tokens! messages! cache_control container diagnostics inference_geo metadata output_config',
    'service_tier speed stop_sequences stream system thinking tool_choice tools',
    betas.includes(COMPACTION_BETA) ? 'compaction' : '',
    betas.includes('context-management-2025-06-27') || betas.includes('compact-2026-01-12')
      ? 'context_management'
      : '',
  ];
  demandFields(body, '', fields.join(' '));
  demand(typeof body.model === 'string', 'model: Input should be a valid string');
  demand(
    Array.isArray(body.messages) && body.messages.length > 0,
    'messages: at least one message is required',
  );
  demand(body.messages.length <= 100_000, 'messages: at most 100000 messages are allowed');
  demand(Array.isArray(body.tools ?? []), 'tools: Input should be a valid list');
}

function checkToolset(tool: any, path: string, betas: string[]) {
  demandFields(tool, path, 'type! configs cache_control allowed_callers');
  const streaming = 'fine-grained-tool-streaming-2025-05-14';
  demand(!betas.includes(streaming), `${path}: a toolset cannot be used with the ${streaming} beta`);
  if (tool.type !== TOOLSET || !tool.configs) return;
  demandFields(tool.configs, `${path}.configs`, MEMBERS.join(' '));
  for (const [name, config] of Object.entries(tool.configs)) {
    if (config) demandFields(config, `${path}.configs.${name}`, 'enabled defer_loading');
  }
  const enabled = MEMBERS.some((name) => tool.configs[name]?.enabled !== false);
  demand(enabled, `${path}.configs: at least one member must be enabled`);
}

function checkTool(tool: any, path: string, model: Model, betas: string[]) {
  const type = tool.type ?? 'custom';
  if (type === 'custom') {
    demandFields(tool, path, `${ANY_TOOL} input_schema! description eager_input_streaming`);
    demand(
      /^[\w-]{1,64}$/.test(tool.name),
      `${path}.name: String should match pattern '^[a-zA-Z0-9_-]{1,64}$'`,
    );
    demand(tool.input_schema.type === 'object', `${path}.input_schema.type: Input should be 'object'`);
    const union = ['oneOf', 'anyOf', 'allOf'].some((keyword) => keyword in tool.input_schema);
    demand(!union, `${path}.input_schema: oneOf, allOf and anyOf are not supported at the top level`);
    return;
  }
  const builtIn = BUILT_IN[type];
  const taken = TOOLSETS[type]
    ? model.computerTools.includes(TOOLSET)
    : builtIn && (builtIn.name !== 'computer' || model.computerTools.includes(type));
  demand(taken, `'${model.id}' does not support tool types: ${type}.`);
  if (!builtIn) return checkToolset(tool, path, betas);
  demand(!builtIn.beta || betas.includes(builtIn.beta), `${path}: ${type} needs the ${builtIn.beta} beta`);
  demandFields(tool, path, `${ANY_TOOL} ${builtIn.fields ?? ''}`);
  demand(tool.name === builtIn.name, `${path}.name: Input should be '${builtIn.name}'`);
}

function checkTools({ tools = [], tool_choice: choice }: any, model: Model, betas: string[]) {
  const names = new Set<string>();
  for (const [index, tool] of tools.entries()) {
    checkTool(tool, `tools.${index}`, model, betas);
    const name = TOOLSETS[tool.type] ?? tool.name;
    demand(!names.has(name), `tools.${index}: Tool names must be unique, and '${name}' is declared twice`);
    names.add(name);
  }
  if (!choice) return;
  const fields = { none: '', auto: 'disable_parallel_tool_use', any: 'disable_parallel_tool_use' }[
    choice.type as string
  ];
  demandFields(choice, 'tool_choice', `type! ${fields ?? 'name! disable_parallel_tool_use'}`);
  if (choice.type === 'auto' || choice.type === 'none') return;
  demand(model.takesForcedTool, `tool_choice: type '${choice.type}' is not supported by '${model.id}'`);
  const found = tools.some((tool: any) => choice.type === 'any' || tool.name === choice.name);
  demand(found, `tool_choice: '${choice.name}' is not a tool that can be forced`);
}

function checkThinkingSettings(body: any, model: Model, betas: string[]) {
  if (body.output_config) demandFields(body.output_config, 'output_config', 'effort format');
  const effort = body.output_config?.effort;
  demand(
    !effort || model.efforts.includes(effort),
    `output_config.effort: '${model.id}' does not support '${effort}'`,
  );
  const { thinking } = body;
  if (!thinking) return;
  const { type, display, budget_tokens: budget } = thinking;
  const needsLowEffort = type !== 'adaptive' && model.version >= 5 && model.id !== 'claude-sonnet-5';
  demand(
    model.thinkingTypes.includes(type) && !(needsLowEffort && ['xhigh', 'max'].includes(effort)),
    `thinking.type: '${type}' is not supported by '${model.id}' with these settings`,
  );
  const shown = type === 'disabled' ? '' : `display ${betas.includes(BINDING_BETA) ? 'block_binding' : ''}`;
  demandFields(thinking, 'thinking', `type! ${shown} ${type === 'enabled' ? 'budget_tokens!' : ''}`);
  demand(
    type !== 'enabled' || (budget >= 1024 && budget < body.max_tokens),
    'thinking.budget_tokens: must be at least 1024 and less than max_tokens',
  );
  const displays = ['summarized', 'omitted'];
  if (betas.includes('thinking-display-updates-2026-08-18')) displays.push('updates');
  if (betas.includes('thinking-display-titles-2026-12-01')) displays.push('titles');
  demand(
    !display || displays.includes(display),
    `thinking.display: Input should be ${displays.join(' or ')}`,
  );
}

const SCHEMA_FIELDS: Record<string, string> = {
  object: 'properties! required additionalProperties!',
  array: 'items!',
  string: 'enum const',
  integer: 'enum const',
  number: 'enum const',
  boolean: 'const',
  null: '',
};

/** Numeric bounds, string lengths, recursion and open objects are not supported. */
function checkSchema(schema: any, path: string) {
  demand(Object.hasOwn(SCHEMA_FIELDS, schema?.type), `${path}.type: '${schema?.type}' is not supported`);
  demandFields(schema, path, `type! description title ${SCHEMA_FIELDS[schema.type]}`);
  if (schema.type === 'array') checkSchema(schema.items, `${path}.items`);
  if (schema.type !== 'object') return;
  demand(schema.additionalProperties === false, `${path}.additionalProperties: must be false`);
  for (const name of schema.required ?? [])
    demand(name in schema.properties, `${path}.required: '${name}' is not a property`);
  for (const [name, each] of Object.entries(schema.properties))
    checkSchema(each, `${path}.properties.${name}`);
}

function checkFormat(format: any) {
  demandFields(format, 'output_config.format', 'type! schema!');
  demand(format.type === 'json_schema', "output_config.format.type: Input should be 'json_schema'");
  checkSchema(format.schema, 'output_config.format.schema');
}

function checkCompactionSettings(body: any) {
  demandFields(body.compaction, 'compaction', 'type! instructions');
  demand(body.compaction.type === 'summarize', "compaction.type: Input should be 'summarize'");
  demand(
    (body.compaction.instructions ?? '').length <= 16_384,
    'compaction.instructions: at most 16384 characters',
  );
  const forced = ['any', 'tool'].includes(body.tool_choice?.type);
  demand(
    !(body.context_management || body.stop_sequences || body.output_config?.format || forced),
    'compaction: cannot be combined with context_management, stop_sequences, a format or a forced tool',
  );
}

/** Everything in a request but its messages. */
export function checkSettings(body: any, model: Model, betas: string[]) {
  demand(
    Number.isInteger(body.max_tokens) && body.max_tokens >= 1 && body.max_tokens <= model.maxTokens,
    `max_tokens: ${body.max_tokens} is outside 1 to ${model.maxTokens}, the output allowed for ${model.id}`,
  );
  checkTools(body, model, betas);
  checkThinkingSettings(body, model, betas);
  if (body.output_config?.format) checkFormat(body.output_config.format);
  if (body.compaction) checkCompactionSettings(body);
}
