import { isDeepStrictEqual } from 'node:util';
import type { EventBody, StoredBlock } from '../../shared/sessions/events.ts';
import type { TaskOptions } from '../../shared/tasks/tasks.ts';
import { mapStrings } from './redactor.ts';

type Redact = (text: string) => string;

/** Fields that hold ids, hashes and fixed words. A short secret could match one by chance, and break it. */
const STRUCTURAL = new Set(
  `type id session call tool hash mediaType before after whole kind outcome status level risk risks by decision
   remember scopes gesture button shell operation change role model display workFolder tool_use_id toolset_name
   requestId remedy`.split(/\s+/),
);
const WORDS_OF_BLOCKS = ['text', 'thinking', 'input', 'content'];

/** A copy of an event, a summary or another of Deskhand's records, with its free text redacted. */
export function redactRecord<T extends object>(record: T, redact: Redact): T {
  const body = record as EventBody;
  if (body.type === 'conversation_started') return { ...record, system: redactFields(body.system, redact) };
  if (body.type === 'message' && body.role === 'assistant')
    return { ...record, content: redactReply(body.content, redact) };
  return redactFields(record, redact) as T;
}

export function blockHoldsSecret(block: StoredBlock, redact: Redact): boolean {
  return !isDeepStrictEqual(block, redactBlock(block, redact));
}

/** A reply is signed, and goes back as it came. If it must be changed, its thinking can only be left out. */
function redactReply(content: StoredBlock[], redact: Redact): StoredBlock[] {
  if (!content.some((block) => blockHoldsSecret(block, redact))) return content;
  const kept = content.filter(({ type }) => !type.endsWith('thinking'));
  return kept.length > 0
    ? kept.map((block) => redactBlock(block, redact))
    : [{ type: 'text', text: '[left out]' }];
}

function redactBlock(block: StoredBlock, redact: Redact): StoredBlock {
  const words = WORDS_OF_BLOCKS.filter((field) => field in block);
  return { ...block, ...Object.fromEntries(words.map((field) => [field, mapStrings(block[field], redact)])) };
}

/** A routine's values are the only free text among the options. */
function redactOptions(options: TaskOptions, redact: Redact): TaskOptions {
  const { routine } = options;
  return routine
    ? { ...options, routine: { ...routine, values: mapStrings(routine.values, redact) } }
    : options;
}

function redactFields(value: unknown, redact: Redact): unknown {
  if (typeof value === 'string') return redact(value).toWellFormed();
  if (Array.isArray(value)) return value.map((item) => redactFields(item, redact));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => {
      // A tool's input has whatever fields the model gave it, and a routine's values whatever the person did.
      if (key === 'input' || ((key === 'values' || key === 'outputs') && !Array.isArray(item)))
        return [key, mapStrings(item, redact)];
      if (key === 'options' && item) return [key, redactOptions(item as TaskOptions, redact)];
      return [key, STRUCTURAL.has(key) ? item : redactFields(item, redact)];
    }),
  );
}
