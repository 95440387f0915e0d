import * as fs from 'node:fs';
import { onTestFinished } from 'vitest';
import { editorTool } from '../../../../src/main/tools/editor/index.ts';
import { undoEdit } from '../../../../src/main/tools/editor/undo.ts';
import { shellTool } from '../../../../src/main/tools/shell/index.ts';
import { type HarnessOptions, openTool } from '../../../support/tools.ts';

export const EDITOR = 'str_replace_based_edit_tool';
export const never = new AbortController().signal;

export async function open(content?: string | Uint8Array, options: HarnessOptions = {}) {
  const harness = await openTool([editorTool, shellTool], options);
  onTestFinished(harness.close);
  const { store, session, desktop, workFolder } = harness;
  const path = `${workFolder}/a.txt`;
  if (content !== undefined) fs.writeFileSync(path, content);
  const editor = (command: string, input: object = {}) => harness.call(EDITOR, { command, path, ...input });
  return {
    ...harness,
    path,
    editor,
    replace: (old_str: string, new_str: string) => editor('str_replace', { old_str, new_str }),
    write: (content: string, to = path) => harness.call('write_file', { path: to, content }),
    read: () => fs.readFileSync(path, 'utf8'),
    undoStep: (step: number, force = false) =>
      undoEdit({ store, files: desktop.files!, session, step, force }),
  };
}
