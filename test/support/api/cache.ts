import type { Model } from './models.ts';
import {
  canonical,
  countTokens,
  digest,
  innerUnits,
  isThinking,
  type Pictures,
  type Unit,
} from './prompt.ts';
import { demand, demandFields } from './refusal.ts';

const LIFE: Record<string, number> = { '5m': 300_000, '1h': 3_600_000 };
const LOOK_BACK = 20;

export interface Usage {
  input_tokens: number;
  output_tokens: number;
  cache_creation_input_tokens: number;
  cache_read_input_tokens: number;
  cache_creation: { ephemeral_5m_input_tokens: number; ephemeral_1h_input_tokens: number };
}

export function usageOf({ input = 0, read = 0, short = 0, long = 0 } = {}): Usage {
  return {
    input_tokens: input,
    output_tokens: 0,
    cache_creation_input_tokens: short + long,
    cache_read_input_tokens: read,
    cache_creation: { ephemeral_5m_input_tokens: short, ephemeral_1h_input_tokens: long },
  };
}

/** In US dollars. */
export function costOf(usage: Usage, { id, prices }: Model) {
  const { ephemeral_5m_input_tokens: short, ephemeral_1h_input_tokens: long } = usage.cache_creation;
  const prompt = usage.input_tokens + short + long + usage.cache_read_input_tokens;
  const rate = id === 'claude-haiku-5-5' && prompt > 100_000 ? 5 : 1;
  const input = (usage.input_tokens + short * 1.25 + long * 2) * prices.input;
  return (
    (rate * (input + usage.cache_read_input_tokens * prices.read + usage.output_tokens * prices.output)) / 1e6
  );
}

function lifeOf(marker: any, path: string) {
  demandFields(marker, path, 'type! ttl');
  const life = LIFE[marker.ttl ?? '5m'];
  demand(
    marker.type === 'ephemeral' && life,
    `${path}: Input should be 'ephemeral' with a ttl of '5m' or '1h'`,
  );
  return life;
}

/** Checks the cache markers, and gives the lifetime that each marked unit asks for. */
export function findBreakpoints(body: any, units: Unit[]) {
  const marks: { unit: Unit; life: number }[] = [];
  for (const unit of units) {
    for (const { block, path } of [...innerUnits(unit), unit]) {
      if (!block.cache_control) continue;
      demand(!isThinking(block), `${path}.cache_control: Extra inputs are not permitted`);
      marks.push({ unit, life: lifeOf(block.cache_control, `${path}.cache_control`) });
    }
  }
  const count = marks.length + (body.cache_control ? 1 : 0);
  demand(count <= 4, `A maximum of 4 blocks with cache_control may be provided. Found ${count}.`);
  if (body.cache_control) {
    const unit = units.findLast(({ block }) => !isThinking(block))!;
    const life = lifeOf(body.cache_control, 'cache_control');
    const clash = marks.some((mark) => mark.unit === unit && mark.life !== life);
    demand(!clash, `cache_control: the last block already has a marker with another ttl`);
    marks.push({ unit, life });
  }
  marks.forEach(({ unit, life }, index) => {
    const message = "a ttl='1h' cache_control block must not come after a ttl='5m' cache_control block";
    demand(life <= (marks[index - 1]?.life ?? life), `${unit.path}.cache_control.ttl: ${message}`);
  });
  return new Map(marks.map(({ unit, life }) => [unit, life]));
}

export interface Position {
  key: string;
  /** Of the whole prefix up to here. */
  tokens: number;
  /** Set at a breakpoint. */
  life?: number;
}

/** A run of calls, or of results, is one position, and a marker inside it acts at its end. */
export function positionsOf(
  body: any,
  units: Unit[],
  model: Model,
  pictures: Pictures,
  marks: Map<Unit, number>,
) {
  const settings = canonical(
    [
      body.speed,
      body.tool_choice,
      body.thinking?.type,
      body.thinking?.budget_tokens,
      body.output_config?.effort,
    ],
    pictures,
  );
  const positions: Position[] = [];
  let key = model.id;
  let tokens = 0;
  units.forEach((unit, index) => {
    const { role, block } = unit;
    const scope = role === 'tools' ? '' : role === 'prompt' ? `${body.speed}` : settings;
    key = digest(key, role, scope, canonical(block, pictures));
    tokens += countTokens(block, model, pictures);
    const inRun = /^tool_(use|result)$/.test(block.type) && units[index - 1]?.block.type === block.type;
    const earlier = inRun ? positions.pop() : undefined;
    positions.push({ key, tokens, life: earlier?.life ?? marks.get(unit) });
  });
  return positions;
}

export function promptCache() {
  const entries = new Map<string, { life: number; until: number }>();

  /** Reads and writes the cache for one request that starts at `now`. */
  return function use(positions: Position[], model: Model, now: number): Usage {
    for (const [key, { until }] of entries) if (until <= now) entries.delete(key);
    const breakpoints = positions.filter(({ life, tokens }) => life && tokens >= model.cacheMinimum);
    let read = 0;
    for (const breakpoint of breakpoints) {
      const end = positions.indexOf(breakpoint) + 1;
      const hit = positions.slice(Math.max(0, end - LOOK_BACK), end).findLast(({ key }) => entries.has(key));
      if (!hit) continue;
      const entry = entries.get(hit.key)!;
      entry.until = now + entry.life;
      read = Math.max(read, hit.tokens);
    }
    const written = { short: 0, long: 0 };
    let covered = read;
    for (const { key, tokens, life = 0 } of breakpoints) {
      if (!entries.has(key)) entries.set(key, { life, until: now + life });
      written[life === LIFE['1h'] ? 'long' : 'short'] += Math.max(0, tokens - covered);
      covered = Math.max(covered, tokens);
    }
    return usageOf({ input: positions.at(-1)!.tokens - covered, read, ...written });
  };
}
