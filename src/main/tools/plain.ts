import type { BetaToolUnion } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { z } from 'zod';
import { COMPUTER_ACTIONS } from './computer/requests.ts';
import { defineTool } from './tool.ts';

const numbers = (count: number) => z.array(z.number()).length(count).optional();

const computer = (): BetaToolUnion =>
  defineTool(
    'computer',
    'Look at the screen, and use the mouse and keyboard.',
    z.object({
      action: z.enum(COMPUTER_ACTIONS),
      coordinate: numbers(2).describe('[x, y] to click, move to or scroll at, or where a drag ends'),
      start_coordinate: numbers(2).describe('Where left_click_drag starts'),
      text: z
        .string()
        .optional()
        .describe(
          'For type, the text. For key and hold_key, keys such as "ctrl+s" or "Return". For a click, keys to hold',
        ),
      repeat: z.number().optional().describe('How often key presses it'),
      scroll_direction: z.enum(['up', 'down', 'left', 'right']).optional(),
      scroll_amount: z.number().optional().describe('Notches of the wheel'),
      duration: z.number().optional().describe('Seconds, for wait and hold_key'),
      region: numbers(4).describe('For zoom, [left, top, right, bottom]'),
    }),
  );

const bash = (): BetaToolUnion =>
  defineTool(
    'bash',
    'Run a command in a bash shell that keeps its folder and variables between calls.',
    z.object({
      command: z.string().optional(),
      restart: z.boolean().optional().describe('Start a new shell'),
    }),
  );

const editor = (): BetaToolUnion =>
  defineTool(
    'str_replace_based_edit_tool',
    'View a file, a document, a picture or a folder. Create or edit a text file.',
    z.object({
      command: z.enum(['view', 'create', 'str_replace', 'insert']),
      path: z.string().describe('An absolute path'),
      view_range: numbers(2).describe('For view, [first, last] line or page, counted from 1. -1 is the end'),
      file_text: z.string().optional().describe('For create'),
      old_str: z.string().optional().describe('For str_replace, text that the file has exactly once'),
      new_str: z.string().optional().describe('For str_replace'),
      insert_line: z.number().optional().describe('For insert, the line to insert after. 0 is the start'),
      insert_text: z.string().optional().describe('For insert'),
    }),
  );

const BUILT_IN: Record<string, () => BetaToolUnion> = { computer, bash, text: editor };

/** Anthropic's built-in tools have no schema on the wire. Other models, and MCP clients, need one. */
export function plainDefinition(definition: BetaToolUnion): BetaToolUnion {
  return BUILT_IN[definition.type?.split('_')[0] ?? '']?.() ?? definition;
}
