import { z } from 'zod';
import { Failure, parseOrFail } from '../../../shared/problem.ts';
import { fileFault } from '../../files/faults.ts';
import type { Files } from '../../files/files.ts';
import { spelled } from '../../files/names.ts';
import { withoutNulls } from '../input.ts';
import { type Action, defineTool, type Tool, type ToolContext, type ToolProvider } from '../tool.ts';
import { insertAfter, replaceAll, replaceOnce } from './changes.ts';
import {
  type Change,
  describeFile,
  editAction,
  type Found,
  find,
  moved,
  type Place,
  titleOf,
} from './edit.ts';
import { contentAt, isAsAt, lastEdit } from './undo.ts';
import { type Range, view } from './view.ts';

const EDITOR = 'str_replace_based_edit_tool';

const Text = z
  .string()
  .refine((text) => text.isWellFormed(), 'it has half of a surrogate pair')
  .refine((text) => !text.includes('\0'), 'it has a NUL character');
const Path = Text.refine((path) => path.length <= 4096, 'it is too long');
const ViewRange = z
  .tuple([z.int().min(1), z.int()])
  .refine(
    ([first, last]) => last === -1 || last >= first,
    'the last line must be -1 or not before the first',
  );

const UndoInput = z.object({ path: Path });
const WriteInput = z.object({ path: Path, content: Text });
const EditorInput = z.discriminatedUnion('command', [
  z.object({ command: z.literal('view'), path: Path, view_range: ViewRange.optional() }),
  z.object({ command: z.literal('create'), path: Path, file_text: Text }),
  z.object({
    command: z.literal('str_replace'),
    path: Path,
    old_str: Text.min(1, 'it is empty'),
    new_str: Text.default(''),
  }),
  z.object({
    command: z.literal('insert'),
    path: Path,
    insert_line: z.int().min(0),
    insert_text: Text.optional(),
    new_str: Text.optional(),
  }),
  z.object({ command: z.literal('undo_edit'), path: Path }),
]);

export const editorTool: ToolProvider = {
  kind: 'files',
  async open(context) {
    const { files } = context.desktop;
    return files ? openEditor(files, context) : undefined;
  },
};

function openEditor(
  files: Files,
  { desktop, model, store, session, secrets, dataFolder }: ToolContext,
): Tool {
  const { workFolder, home } = desktop.reach;
  const place: Place = {
    files,
    secrets,
    isOpen: (realPath) =>
      realPath.startsWith(`${workFolder}/`) &&
      !realPath.slice(workFolder.length).includes('/.') &&
      !(dataFolder.startsWith(workFolder) && realPath.startsWith(dataFolder)),
  };

  function absolute(path: string): string {
    if (path.startsWith('/')) return path;
    return /^~(\/|$)/.test(path) ? home + path.slice(1) : `${workFolder}/${path.replace(/^\.(\/|$)/, '')}`;
  }

  function viewAction(path: string, range: Range | undefined): Action {
    let found: Found = { path, realPath: path };
    return {
      title: titleOf('read', path),
      async describe(signal) {
        found = await find(files, path, signal);
        return describeFile('read', found);
      },
      recheck: (signal) => moved(files, found, signal),
      run: ({ signal }) => view(place, found.realPath, range, model.images, signal),
    };
  }

  function act(change: Change): Action {
    const { path } = change;
    // The shell may be in another folder, and a change to the wrong file is worse than a look at it.
    if (!path.startsWith('/'))
      throw new Failure(`The path “${path}” is not absolute.`, `Did you mean ${absolute(path)}?`);
    if (path.endsWith('/')) throw fileFault(path, 'EISDIR');
    return editAction(place, change);
  }

  function write(path: string, operation: 'create' | 'overwrite', content: string): Action {
    return act({
      path,
      operation,
      splice: (shown, { encoding, hasMark }) =>
        replaceAll(shown, hasMark || encoding !== 'UTF-8' ? content.replace(/^\ufeff/, '') : content),
    });
  }

  function undo({ path }: z.infer<typeof UndoInput>): Action {
    return act({
      path,
      operation: 'undo',
      async restore(current, realPath) {
        const last = await lastEdit(store, session, spelled(realPath));
        if (!last)
          throw new Failure(`There is no edit of ${path} left to undo.`, 'Only the editor’s own can be.');
        if (!(await isAsAt(store, last, 'after', current))) {
          throw new Failure(
            `${path} has changed since its last edit, and undoing would lose that.`,
            'View it, and use str_replace instead.',
          );
        }
        return contentAt(store, last, 'before');
      },
    });
  }

  function editorAction(input: z.infer<typeof EditorInput>): Action {
    const { path } = input;
    switch (input.command) {
      case 'view':
        return viewAction(absolute(path), input.view_range);
      case 'create':
        return write(path, 'create', input.file_text);
      case 'str_replace':
        return act({
          path,
          operation: 'edit',
          splice: (shown) => replaceOnce(shown, path, input.old_str, input.new_str),
        });
      case 'insert': {
        const text = input.insert_text ?? input.new_str;
        if (text === undefined) throw new Failure('The insert has no text.', 'Give `insert_text`.');
        return act({
          path,
          operation: 'edit',
          splice: (shown) => insertAfter(shown, path, input.insert_line, text),
        });
      }
      case 'undo_edit':
        return undo(input);
    }
  }

  return {
    definitions: [
      { type: 'text_editor_20250728', name: EDITOR },
      defineTool('write_file', 'Creates or replaces a whole text file, by absolute path.', WriteInput),
      defineTool(
        'undo_edit',
        'Reverts the last editor or write_file change to a file. Can be repeated.',
        UndoInput,
      ),
    ],
    guidance: `Read and change text files with ${EDITOR}: it keeps their format, and its edits can be undone. Its view also reads PDF, DOCX, XLSX, PPTX and OpenDocument files, scans included, with no conversion. There view_range counts pages, slides or sheets, and [n, n] adds a picture of a PDF's page.`,
    parse({ name, toolset, input }) {
      if (toolset !== undefined) return undefined;
      const checked = <T>(schema: z.ZodType<T>): T =>
        parseOrFail(schema, withoutNulls(input), `The ${name} call`);
      if (name === EDITOR) return editorAction(checked(EditorInput));
      if (name === 'write_file') {
        const { path, content } = checked(WriteInput);
        return write(path, 'overwrite', content);
      }
      return name === 'undo_edit' ? undo(checked(UndoInput)) : undefined;
    },
  };
}
