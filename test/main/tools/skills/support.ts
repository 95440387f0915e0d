import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { tempFolder } from '../../../support/temp.ts';

export const GREETER = {
  'SKILL.md':
    '---\nname: greeter\ndescription: Use when: greeting someone\nallowed-tools: Bash\n---\n# Greeter\n\nRun scripts/greet.sh.\n',
  'scripts/greet.sh': '#!/bin/sh\necho "$(cat "$(dirname "$0")/../references/word.txt"), $1"\n',
  'references/word.txt': 'Ahoy\n',
};

export function writeSkill(
  files: Record<string, string | Uint8Array> = GREETER,
  folder = join(tempFolder(), 'source'),
) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}
