import { COMPACTION_BETA } from './check-settings.ts';
import type { Model } from './models.ts';
import { blocksOf, innerUnits, type Unit, unitsOf } from './prompt.ts';
import { demand, demandFields } from './refusal.ts';
import { signSummary } from './signing.ts';

/** Each block type's fields, and the places where it may appear. */
const BLOCKS: Record<string, [fields: string, places: string]> = {
  text: ['text! citations', 'prompt user assistant system result'],
  image: ['source! transformations', 'user result'],
  document: ['source! citations context title', 'user result'],
  thinking: ['thinking! signature!', 'assistant'],
  redacted_thinking: ['data!', 'assistant'],
  tool_use: ['id! name! input! caller toolset_name', 'assistant'],
  tool_result: ['tool_use_id! content is_error status toolset_name', 'user'],
  compaction: ['content! signature! encrypted_content tool_changes', 'user assistant'],
};

function checkBlock({ block, path }: Unit, place: string) {
  const [fields, places = ''] = BLOCKS[block?.type] ?? [];
  demand(
    places.split(' ').includes(place),
    `${path}: a block of type '${block?.type}' is not permitted here`,
  );
  demandFields(block, path, `type! cache_control ${fields}`);
  if (block.type === 'text') {
    demand(typeof block.text === 'string', `${path}.text: Input should be a valid string`);
    demand(block.text.trim(), `${path}: text content blocks must contain non-whitespace text`);
    demand(
      place === 'assistant' || !block.citations?.length,
      `${path}.citations: not permitted on user text`,
    );
  }
  if (block.type === 'tool_use') {
    demand(/^[\w-]+$/.test(block.id), `${path}.id: String should match pattern '^[a-zA-Z0-9_-]+$'`);
    const isObject = typeof block.input === 'object' && !Array.isArray(block.input);
    demand(isObject, `${path}.input: Input should be a valid dictionary`);
  }
}

function checkResult(unit: Unit, call: any) {
  const { block, path } = unit;
  const inner = innerUnits(unit);
  for (const each of inner) checkBlock(each, 'result');
  const only = (...types: string[]) => inner.every((each) => types.includes(each.block.type));
  demand(
    (block.toolset_name ?? null) === (call.toolset_name ?? null),
    `${path}.toolset_name: must match its \`tool_use\` block (${call.toolset_name ?? 'none'})`,
  );
  demand(
    !call.toolset_name || only('text', 'image'),
    `${path}.content: a member's result takes only text and images`,
  );
  demand(block.is_error === undefined || !block.status, `${path}: \`status\` cannot accompany \`is_error\``);
  if (!block.is_error) return;
  demand(inner.length > 0, `${path}: content cannot be empty if \`is_error\` is true`);
  demand(only('text'), `${path}: all content must be type \`text\` if \`is_error\` is true`);
}

/** Consecutive messages of one role count as one turn. */
function checkPairing(units: Unit[], compacting: boolean) {
  const ids = new Set<string>();
  const open = new Map<string, Unit>();
  const demandAnswered = (errorCode?: string) =>
    demand(
      open.size === 0,
      `${open.values().next().value?.path}: \`tool_use\` ids were found without \`tool_result\` blocks immediately after: ${[...open.keys()].join(', ')}`,
      errorCode,
    );
  units.forEach((unit, index) => {
    const { role, path, block } = unit;
    if (block.type === 'tool_result') {
      const call = open.get(block.tool_use_id);
      demand(
        call,
        `${path}: unexpected \`tool_use_id\` found in \`tool_result\` blocks: ${block.tool_use_id}`,
      );
      checkResult(unit, call.block);
      open.delete(block.tool_use_id);
    } else if (role !== 'assistant' || units[index - 1]?.role !== 'assistant') {
      demandAnswered();
    }
    if (block.type !== 'tool_use') return;
    demand(!ids.has(block.id), `${path}: \`tool_use\` ids must be unique`);
    ids.add(block.id);
    open.set(block.id, unit);
  });
  demandAnswered(compacting ? 'compaction_incomplete_turn' : undefined);
}

function checkCompactionBlocks(units: Unit[], compacting: boolean, betas: string[]) {
  const found = units.filter(({ block }) => block.type === 'compaction');
  if (!found[0]) return;
  const { path, block } = found[0];
  demand(betas.includes(COMPACTION_BETA), `${path}.compaction: Extra inputs are not permitted`);
  demand(found.length === 1, `${path}: only one compaction block may be sent`, 'compaction_block_ambiguous');
  demand(
    path === 'messages.0.content.0',
    `${path}: a compaction block must come first`,
    'compaction_block_misplaced',
  );
  demand(
    /^summary\.\w{40}$/.test(block.signature),
    `${path}: invalid signature`,
    'compaction_signature_invalid',
  );
  demand(
    block.signature === signSummary(block.content),
    `${path}: the summary was changed`,
    'compaction_content_mismatch',
  );
  const nothingNew = compacting && units.at(-1) === found[0];
  demand(!nothingNew, 'messages: there is nothing to summarize', 'compaction_nothing_to_summarize');
}

function checkRoles({ messages, compaction }: any, model: Model, paused: boolean) {
  messages.forEach((message: any, index: number) => {
    const path = `messages.${index}`;
    demandFields(message, path, 'role! content!');
    const { role, content } = message;
    demand(['user', 'assistant', 'system'].includes(role), `${path}.role: Unexpected role "${role}"`);
    demand(
      typeof content === 'string' || Array.isArray(content),
      `${path}.content: Input should be a valid list`,
    );
    demand(
      content.length > 0 || (role === 'assistant' && index === messages.length - 1),
      `${path}: all messages must have non-empty content except for the optional final assistant message`,
    );
    demand(
      role !== 'assistant' ||
        content.length === 0 ||
        blocksOf(content).some(({ type }) => type !== 'thinking'),
      `${path}: The final block in an assistant message cannot be \`thinking\`.`,
    );
    if (role !== 'system') return;
    demand(model.checksPrefix, `${path}: role 'system' is not supported by '${model.id}'`);
    demand(
      ['user', 'system'].includes(messages[index - 1]?.role) && messages[index + 1]?.role !== 'user',
      `${path}: a system message must follow a user message, and cannot precede one`,
    );
  });
  demand(
    messages.at(-1).role !== 'assistant' || model.version < 4.6 || compaction || paused,
    'This model does not support assistant message prefill. The conversation must end with a user message.',
  );
}

/** `wasPaused` tells whether this content is that of a reply which stopped with `pause_turn`. */
export function checkMessages(
  body: any,
  model: Model,
  betas: string[],
  wasPaused: (content: any[]) => boolean,
) {
  const last = body.messages.at(-1);
  checkRoles(body, model, last?.role === 'assistant' && wasPaused(blocksOf(last.content)));
  const units = unitsOf(body);
  const content = units.filter(({ role }) => role !== 'tools');
  for (const unit of content) checkBlock(unit, unit.role);
  checkPairing(content, Boolean(body.compaction));
  checkCompactionBlocks(content, Boolean(body.compaction), betas);
  return units;
}
