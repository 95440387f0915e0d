import { z } from 'zod';
import { fold } from '../../../shared/folding.ts';
import { SECRET_PLACEHOLDER } from '../../../shared/secrets.ts';
import { shorten } from '../../../shared/text.ts';
import { customTool, type Tool, type ToolContext, type ToolProvider, together } from '../tool.ts';
import { findInstalled, type Installed } from './installed.ts';
import { clickAction, waitAction } from './named-actions.ts';
import { Sight } from './sight.ts';
import { type Starter, startAction, usualName } from './start-action.ts';
import { arrangeAction, listAction, readAction } from './window-actions.ts';

const MOST_PROGRAMS = 40;

const Word = z
  .string()
  .refine((text) => !text.includes('\0'), 'it has a NUL character')
  .refine(
    (text) => text.search(SECRET_PLACEHOLDER) < 0,
    'every program could read a secret there. Type it into the window instead',
  );
const StartInput = z.object({
  program: Word.refine((text) => /^\S+$|^[/.~]/.test(text), 'give only its name here, and the rest in args'),
  args: z.array(Word).optional().describe('No shell reads them. Paths start from the work folder'),
});
const WindowInput = z.object({
  action: z.enum(['read', 'click', 'wait', 'list', 'raise', 'maximize', 'close']),
  title: z.string().optional().describe('Part of a title or program name. Default: the focused window'),
  find: z
    .string()
    .optional()
    .describe('read: only what holds this text. click: the control’s whole name. wait: text that must show'),
  offset: z.number().min(0).optional(),
});

function windowTool(sight: Sight, { desktop }: ToolContext): Tool {
  return customTool(
    'window',
    'Reads, works or arranges a window. read gives the exact text and controls that it or its open menu shows, as name@x,y to click. click waits for a menu, item, button or field of that name, and clicks it. wait waits for a title or a text, and reads the window if it is the last call. raise and maximize read it too.',
    WindowInput,
    ({ action, title, find, offset }, { followed }) => {
      if (action === 'list') return listAction(sight);
      if (action === 'read') return readAction(sight, title, { find, offset });
      if (action === 'click') return clickAction(sight, desktop, { title, find });
      if (action === 'wait') return waitAction(sight, { title, find }, followed);
      return arrangeAction(sight, desktop.targets.windows, action, title);
    },
  );
}

function startTool(starter: Starter): Tool {
  return customTool(
    'start_program',
    'Starts a graphical program, on any files or addresses in args, waits for its window and reads it.',
    StartInput,
    ({ program, args = [] }) => startAction(starter, program, args),
  );
}

function installedWords({ programs, commands }: Installed, context: ToolContext): string {
  const named = programs.map(({ label, command: [program, ...options] }) => {
    const command = [usualName(program, context), ...options].join(' ');
    const isObvious = fold(label)
      .split(/\s+/)
      .some((word) => fold(command).split(/\W+/).includes(word));
    return isObvious ? command : `${command} (${shorten(label, 30)})`;
  });
  const more = named.length > MOST_PROGRAMS ? ', and more' : '';
  const hasShell = !context.options.toolsOff.includes('shell');
  return [
    named.length > 0 && `Installed programs: ${named.slice(0, MOST_PROGRAMS).join(', ')}${more}.`,
    hasShell && commands.length > 0 && `Commands include ${commands.join(', ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

const GUIDANCE =
  'Reading a window is exact, and cheaper than a screenshot: end a batch with it unless looks matter. Its positions need no screenshot first. window’s click and wait let one batch go on through menus and dialogs that you have not seen yet: if what you name does not come, the batch stops and you are told what is there. Use wait before typing into a dialog, and never guess a delay.';

export const windowsTool: ToolProvider = {
  async open(context) {
    const { programs } = context.desktop;
    const sight = new Sight(context);
    if (!programs) return { ...windowTool(sight, context), guidance: GUIDANCE };
    const installed = await findInstalled(programs).catch(() => ({ programs: [], commands: [] }));
    return {
      ...together(startTool({ context, programs, sight }), windowTool(sight, context)),
      guidance: `${GUIDANCE} ${installedWords(installed, context)}`.trim(),
    };
  },
};
