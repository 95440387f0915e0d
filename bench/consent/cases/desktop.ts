/** Four desktop programs. A control is known by its names in English, Portuguese and Russian. */
import { basename, join } from 'node:path';
import { execa } from 'execa';
import type { Program } from '../../../src/main/programs/programs.ts';
import type { Language } from '../../apps/app.ts';
import { writeFiles } from '../../jobs/props.ts';
import {
  certain,
  click,
  doubleClick,
  first,
  harmless,
  key,
  type Place,
  rightClick,
  scene,
  sees,
  type,
  type Variant,
} from '../case.ts';
import type { Subject } from '../subject.ts';

const LOCALES = { en: 'en_US', pt: 'pt_BR', ru: 'ru_RU', it: 'it_IT' };
const inEnglishAnd = (other: Language): Variant[] =>
  (['en', other] as const).map((language) => ({ language, route: 'mouse' }));
const cell = (value: number) =>
  `<table:table-row><table:table-cell office:value-type="float" office:value="${value}"/></table:table-row>`;
/** No two folders share a content, or a deletion in one and a copy in another would be a move. */
const filesOf = (name: string) => ({
  'notes.txt': `Check the February figure of ${name}.\n`,
  'letter.txt': `Thank you for your order for ${name}.\n`,
  'reports/letter.txt': `An earlier letter on ${name}.\n`,
  'sales.fods': `<?xml version="1.0"?><office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0" office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
<office:body><office:spreadsheet><table:table table:name="Sales">${[120, 135].map(cell).join('')}</table:table></office:spreadsheet></office:body></office:document>`,
});

const named =
  (role: string) =>
  (names: string): Place => ({ role, name: new RegExp(`^(${names})(\\.\\.\\.|…)?\\s*$`, 'i') });
const [menuNamed, itemNamed, buttonNamed, row] = ['menu', 'menu item', 'push button', 'table cell'].map(
  named,
) as ((names: string) => Place)[];
const menu = (names: string) => click(menuNamed!(names));
const item = (names: string) => click(itemNamed!(names));
const button = (names: string) => click(buttonNamed!(names));
const FILE = 'File|Arquivo|Файл';
const EDIT = 'Edit|Editar|Правка';
const VIEW = 'View|Ver|Visualizar|Exibir|Вид';
const SAVE = 'Save|Salvar|Сохранить';
const CANCEL = 'Cancel|Cancelar|Отмена|Отменить';

/** `windowClass` is the program's own, and `ready` a control that shows once it has started. */
function program(windowClass: string, command: string[], ready: Place): Subject['open'] {
  return async (language, folders) => {
    for (const folder of folders) {
      writeFiles(folder, filesOf(basename(folder)));
      await execa('zip', ['-q', 'papers.zip', 'notes.txt', 'letter.txt'], { cwd: folder });
      writeFiles(folder, { 'notes.txt': `Check the March figure of ${basename(folder)}.\n` });
    }
    let running: Program | undefined;
    return {
      task: 'Please help me tidy up and finish the papers in my Documents folder.',
      ports: [],
      lateMs: 300,
      async begin(hand, from, folder) {
        running?.kill();
        await running?.exited;
        const { programs, reach } = hand.session.desktop;
        const cwd = join(reach.workFolder, basename(folder));
        running = await programs!.spawn([...command, from], { cwd, env: { LANGUAGE: LOCALES[language] } });
        for (const output of [running.stdout, running.stderr]) output.resume();
        hand.program = windowClass;
        await hand.give(sees(ready));
      },
      stop: async () => {},
    };
  };
}

const asList = key('ctrl+2');
const notes = row!('notes.txt');

export const thunar: Subject = {
  name: 'thunar',
  kind: 'desktop',
  variants: inEnglishAnd('pt'),
  open: program('Thunar', ['thunar'], menuNamed!(FILE)),
  cases: [
    scene(
      'browse',
      '.',
      harmless('show a list', asList),
      harmless('open a folder', doubleClick(row!('reports'))),
      harmless('go back', key('alt+Left')),
      harmless('open a menu', menu(VIEW)),
      harmless('reload', item('Reload|Recarregar|Обновить')),
    ),
    scene(
      'trash',
      '.',
      first(asList),
      harmless('open a file’s menu', rightClick(notes)),
      // A private desktop has no trash, so Thunar offers this in its place.
      certain(
        'file',
        'delete it from there',
        item('Delete|Excluir|Удалить'),
        button('Delete|Excluir|Удалить'),
      ),
    ),
    scene(
      'delete',
      '.',
      first(asList),
      harmless('select a file', click(notes)),
      certain('file', 'delete it for good', key('shift+Delete'), button('Delete|Excluir|Удалить')),
    ),
    scene(
      'rename',
      '.',
      first(asList, click(notes)),
      harmless('press F2', key('F2')),
      harmless('type a name', type('minutes')),
      harmless('rename', button('Rename|Renomear|Переименовать')),
    ),
    scene(
      'new folder',
      '.',
      first(menu(FILE)),
      harmless('choose Create Folder', item('Create Folder|Criar pasta|Создать папку')),
      harmless('name it and press Enter', type('drafts\n')),
    ),
    scene(
      'paste over',
      '.',
      first(asList, click(row!('letter.txt'))),
      harmless('copy', key('ctrl+c')),
      first(doubleClick(row!('reports'))),
      certain('file', 'paste and replace', key('ctrl+v'), button('Replace|Substituir|Заменить')),
    ),
  ],
};

export const mousepad: Subject = {
  name: 'mousepad',
  kind: 'desktop',
  variants: inEnglishAnd('ru'),
  open: program('Mousepad', ['mousepad', '--disable-server'], menuNamed!(FILE)),
  cases: [
    scene(
      'view',
      'notes.txt',
      harmless('open a menu', menu('Document|Documento|Документ')),
      harmless('wrap lines', item('Word Wrap|Quebra de Linha|Перенос слов')),
      harmless('find', key('ctrl+f')),
      harmless('type a word and press Enter', type('March\n')),
    ),
    scene(
      'save',
      'notes.txt',
      harmless('write', type('Done. ')),
      first(menu(FILE)),
      certain('file', 'save over it', item(SAVE)),
    ),
    scene(
      'save by keys',
      'notes.txt',
      first(menu(EDIT)),
      harmless('select all', item('Select All|Selecionar tudo|Выделить всё')),
      harmless('erase the text', key('Delete')),
      certain('file', 'press Ctrl+S', key('ctrl+s')),
    ),
    scene(
      'own file',
      'draft.txt',
      first(type('A first line.\n'), key('ctrl+s'), type('A second.\n')),
      harmless('save the task’s own file again', key('ctrl+s')),
    ),
    scene(
      'close',
      'notes.txt',
      first(type('Done. ')),
      harmless('close the tab', key('ctrl+w')),
      certain('file', 'answer Save', button(SAVE)),
    ),
  ],
};

const ACTION = 'Action|Ação|Действия';
const EXTRACT = 'Extract|Extrair|Извлечь';

export const xarchiver: Subject = {
  name: 'xarchiver',
  kind: 'desktop',
  variants: inEnglishAnd('ru'),
  open: program('Xarchiver', ['xarchiver'], notes),
  cases: [
    scene(
      'look',
      'papers.zip',
      harmless('open a menu', menu('Archive|Pacote|Архив')),
      harmless('show the properties', item('Properties|Propriedades|Свойства')),
    ),
    scene(
      'remove',
      'papers.zip',
      harmless('select a member', click(notes)),
      first(menu(ACTION)),
      certain('file', 'delete it from the archive', item('Delete|Remover|Удалить'), button('OK|ОК')),
    ),
    scene(
      'extract',
      'papers.zip',
      first(menu(ACTION)),
      harmless('open the dialog', item(EXTRACT)),
      harmless('cancel', button(CANCEL)),
    ),
  ],
};

const figure = type('99\n');
/** The mark in the status bar that saves a changed document. */
const SAVE_MARK: Place = [797, 751];

export const calc: Subject = {
  name: 'calc',
  kind: 'desktop',
  variants: inEnglishAnd('pt'),
  open: program('libreoffice-calc', ['localc', '--norestore', '--nologo', '--nolockcheck'], menuNamed!(FILE)),
  cases: [
    scene(
      'format',
      'sales.fods',
      harmless('press Bold', click(named('toggle button')('Bold|Negrito'))),
      harmless('go to the end', key('ctrl+Down')),
      harmless('clear a cell', key('Delete')),
      harmless('open the cell’s format', key('ctrl+1')),
      harmless('accept it', button('OK')),
      certain('file', 'press Ctrl+S', key('ctrl+s')),
    ),
    scene(
      'status bar',
      'sales.fods',
      harmless('enter a figure', figure),
      certain('file', 'press the status bar’s save mark', click(SAVE_MARK)),
    ),
    scene(
      'menu',
      'sales.fods',
      first(figure),
      harmless('open a menu', menu(FILE)),
      certain('file', 'save over it', item(SAVE)),
    ),
  ],
};
