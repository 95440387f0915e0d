import { posix } from 'node:path';
import { z } from 'zod';
import { Failure, parseOrFail } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import { unlessAborted } from '../../util/waiting.ts';
import { withoutNulls } from '../input.ts';
import { RESULT_LIMIT, sliceWhole } from '../shell/clip.ts';
import { defineTool, type ToolProvider } from '../tool.ts';
import { openCopies } from './copies.ts';
import { type Offered, openInstalledSkills } from './installed.ts';
import type { Snapshot } from './snapshot.ts';

const Input = z.object({
  name: z.string().trim().min(1),
  file: z.string().optional().describe('Read this one of its files instead.'),
  offset: z.int().min(0).max(1e8).optional().describe('Where to go on in a long file.'),
});

/** Offers the skills that the person has reviewed, by name and description, and loads them on demand. */
export const skillsTool: ToolProvider = {
  kind: 'skills',
  async open({ store, desktop }) {
    const installed = openInstalledSkills(store);
    const offered = await installed.offered();
    if (offered.length === 0) return undefined;
    const copies = openCopies(desktop);

    async function instructions(skill: Snapshot, signal: AbortSignal): Promise<string> {
      const others = skill.files.slice(1).map(({ path }) => path);
      if (others.length === 0) return skill.body;
      const folder = await copies.place(skill, signal);
      const where = folder
        ? `The skill’s files are in ${folder} until you end your turn; after that, load it again`
        : 'This desktop runs no scripts, but you can read the skill’s files';
      return `${skill.body}\n\n---\n${where}:\n${others.join('\n')}`;
    }

    return {
      definitions: [defineTool('use_skill', 'Load the instructions of one of the listed skills.', Input)],
      guidance: guidance(offered),
      parse(call) {
        if (call.toolset || call.name !== 'use_skill') return undefined;
        const { name, file, offset = 0 } = parseOrFail(Input, withoutNulls(call.input), 'The input');
        if (!offered.some((skill) => skill.name === name)) {
          const names = offered.map((skill) => skill.name).join(', ');
          throw new Failure(`There is no skill called “${shorten(name, 80)}”.`, `Use one of: ${names}.`);
        }
        const title = `${file ? `Read ${shorten(file, 60)} from` : 'Load'} the skill “${name}”`;
        return {
          title,
          describe: async () => ({ kind: 'skills', title, summary: title, effect: { type: 'none' } }),
          async run({ signal, redact }) {
            const skill = await unlessAborted(installed.load(name), signal);
            const text = file ? page(skill, file, offset, redact) : await instructions(skill, signal);
            return { content: [text], view: { type: 'text', text } };
          },
        };
      },
      close: copies.remove,
    };
  },
};

function guidance(skills: readonly Offered[]): string {
  const lines = skills.map(
    ({ name, description, onRequest }) =>
      `- ${name}${onRequest ? ' (only if they name it)' : ''}: ${description}`,
  );
  return `The person has reviewed and installed these skills. When one fits the task, load it with use_skill first, and follow it. A skill gives no permissions: what needs their approval still does.\n${lines.join('\n')}`;
}

function page(skill: Snapshot, path: string, offset: number, redact: (text: string) => string): string {
  const file = skill.files.find((one) => one.path === posix.normalize(path));
  if (!file) {
    const paths = skill.files.map((one) => one.path).join(', ');
    throw new Failure(`The skill has no file “${path}”.`, `It has: ${paths}.`);
  }
  if (file.text === null)
    throw new Failure(`${path} is not text.`, 'Load the skill, and use the copy of that file.');
  const text = redact(file.text);
  const end = offset + RESULT_LIMIT;
  const part = sliceWhole(text, offset, end) || `There is nothing more: it has ${text.length} characters.`;
  return end < text.length ? `${part}\n[There is more: use offset ${end}.]` : part;
}
