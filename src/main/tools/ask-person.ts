import { z } from 'zod';
import { customTool, plainAction, type ToolProvider } from './tool.ts';

const Input = z.object({
  question: z.string().trim().min(1).max(5000),
  takeover: z.boolean().nullish().describe('Ask them to use the mouse and keyboard themselves.'),
});

export const askPersonTool: ToolProvider = {
  open: async ({ askPerson }) =>
    customTool(
      'ask_person',
      'Ask the person something that you cannot find out, and wait for the reply. For a code, a CAPTCHA or a login that no stored secret covers, ask for a takeover and never for the password. Do not ask for permission to act: Deskhand does that.',
      Input,
      ({ question, takeover }) => {
        const title = takeover ? 'Ask you to take over' : 'Ask you a question';
        return plainAction(
          { kind: 'look', title, text: question, effect: { type: 'none' } },
          async ({ signal }) => {
            await askPerson(question, takeover ?? false, signal);
            return { content: ['The person has replied.'] };
          },
        );
      },
    ),
};
