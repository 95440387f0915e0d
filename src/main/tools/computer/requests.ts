import { z } from 'zod';
import { Failure, parseOrFail } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import type { ToolCall } from '../tool.ts';

export const TOOL_NAME = 'computer';
const LONGEST_TEXT = 100_000;
const MOST_NOTCHES = 500;

const Coordinate = z.tuple([z.number(), z.number()]);
const Seconds = z.number().min(0).max(300);
/** The keys to hold meanwhile. Models for the older versions may put them in `key`. */
const Held = { text: z.string().nullish(), key: z.string().nullish() };
const Click = { coordinate: Coordinate.nullish(), ...Held };

function action<Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) {
  return z.object({ action: z.literal(name), ...shape });
}

const ComputerRequest = z.discriminatedUnion('action', [
  action('screenshot', {}),
  action('zoom', { region: z.tuple([z.number(), z.number(), z.number(), z.number()]) }),
  action('cursor_position', {}),
  action('wait', { duration: Seconds }),
  action('left_click', Click),
  action('right_click', Click),
  action('middle_click', Click),
  action('double_click', Click),
  action('triple_click', Click),
  action('left_click_drag', { start_coordinate: Coordinate, coordinate: Coordinate, ...Held }),
  action('mouse_move', { coordinate: Coordinate }),
  action('left_mouse_down', { coordinate: Coordinate.nullish() }),
  action('left_mouse_up', { coordinate: Coordinate.nullish() }),
  action('scroll', {
    scroll_direction: z.enum(['up', 'down', 'left', 'right']),
    scroll_amount: z.int().min(1).max(MOST_NOTCHES),
    ...Click,
  }),
  action('type', { text: z.string().min(1).max(LONGEST_TEXT) }),
  action('key', { text: z.string().min(1), repeat: z.int().min(1).max(100).nullish() }),
  action('hold_key', { text: z.string().min(1), duration: Seconds }),
]);
export type ComputerRequest = z.infer<typeof ComputerRequest>;
export type RequestFor<Name extends ComputerRequest['action']> = Extract<ComputerRequest, { action: Name }>;

export const COMPUTER_ACTIONS = ComputerRequest.options.map(({ shape }) => shape.action.value);
const ACTIONS: unknown[] = COMPUTER_ACTIONS;

export const isComputerAction = (name: string): boolean => ACTIONS.includes(name);

/** Reads a toolset's call or an older version's alike. Gives undefined for another tool's. */
export function readRequest({ name, toolset, input }: ToolCall): ComputerRequest | undefined {
  if ((toolset ?? name) !== TOOL_NAME) return undefined;
  const fields = parseOrFail(z.record(z.string(), z.unknown()), input ?? {}, 'The input');
  const wanted = toolset ? name : fields.action;
  if (!ACTIONS.includes(wanted)) {
    throw new Failure(
      typeof wanted === 'string'
        ? `There is no action named “${shorten(wanted, 40)}”.`
        : 'The input names no action.',
      `Use one of: ${ACTIONS.join(', ')}.`,
    );
  }
  return parseOrFail(ComputerRequest, { ...fields, action: wanted }, `The input of ${wanted}`);
}
