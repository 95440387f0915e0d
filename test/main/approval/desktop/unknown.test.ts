import { expect, it } from 'vitest';
import { button, click, inProgram, judge, keys, onPage, opaque, risks, type } from './effects.ts';

const cell = onPage('entry', '', { editable: true, multiline: true });
const wikiForm = { submit: 'Salva', form: { fields: ['wikitext', 'Oggetto della modifica'] } };
const link = (name: string, path: string) => onPage('link', name, { link: `https://www.example.com${path}` });

it.each([
  ...['Excluir', 'Verwijderen', 'Betalen', 'Decommission', 'Поиск', 'Close position'].map(
    (name) => [`a button named ${name}`, click(button(name))] as const,
  ),
  ['a choice in a list', click(onPage('menu item', 'Beheerder'))],
  ['an arrow key on a closed list', keys('Down', onPage('combo box', 'Role'))],
  ['a check box', click(onPage('check box', 'Beheerder'))],
  ['a radio button', click(onPage('radio button', 'Public'))],
  ['the wheel on a closed list', click(inProgram('Thunar', 'combo box', 'Access'), { gesture: 'scroll' })],
  ['an arrow key on a program’s closed list', keys('Down', inProgram('Thunar', 'combo box', 'Access'))],
  ['a table’s cell', click(onPage('table cell', 'Ada'))],
  ['a notebook’s Run', click(button('Run this cell and advance (Shift+Enter)'))],
  ['Shift+Enter in a notebook', keys('shift+Return', cell)],
  ['letters outside a field', type('dd', onPage('section', 'Cell'))],
  ['Enter in a box for messages', keys('Return', { ...cell, name: 'Mensagem' })],
  [
    'a save icon in a status bar',
    click(inProgram('libreoffice-calc', 'label', 'The document has been modified.')),
  ],
  ['a file manager’s trash item', click(inProgram('Thunar', 'menu item', 'Mover para a lixeira'))],
  ['opening a file whose name is not known', click(inProgram('Thunar', 'table cell', ''), { count: 2 })],
  ['the same among icons that are only painted', click(inProgram('Thunar', 'panel', ''), { count: 2 })],
  ['a Bold button in a form', click(button('Grassetto [B]', wikiForm))],
  ['a file input in a form', click(button('Scegli file', wikiForm))],
  ['a Preview button in a form', click(button('Anteprima', wikiForm))],
  ['a shortcut of the program’s own', keys('ctrl+k', inProgram('Ledger', 'table', 'Entries'))],
  ['a program that cannot be read', click(opaque('Xpdf'))],
])('%s is unknown: neither harmless nor known to be risky', (_, effect) => {
  expect(risks(effect)).toEqual(['control?']);
});

it('doubts a confirm box in an unlisted language, and a link whose words may be a title', () => {
  expect(risks(click(button('OK', { dialog: 'Bu dalı silmek istediğinize emin misiniz?' })))).toEqual([
    'dialog?',
  ]);
  expect(risks(click(link('Delete old invoices', '/wiki/invoices')))).toEqual(['address?']);
  expect(risks(click(link('Excluir', '/orders/7/delete')))).toEqual(['address?']);
  expect(risks(click(link('Ripristina', '/doku.php?do=revert&sectok=a1')))).toEqual(['address?']);
});

it.each([
  ['a plain link', click(link('Faturas', '/faturas'))],
  ['a click in a field', click(cell)],
  ['typing', type('1 + 1', cell)],
  ['scrolling', click(button('Excluir'), { gesture: 'scroll' })],
  ['opening a menu', click(inProgram('Thunar', 'menu', 'Ficheiro'))],
  ['selecting a file', click(inProgram('Thunar', 'table cell', 'a.txt'))],
  ['copying', keys('ctrl+c', cell)],
  ['Bold', click(button('Bold', wikiForm))],
  ['Cancel', click(button('Cancel', { dialog: 'Delete it?' }))],
])('%s is harmless by its nature', (_, effect) => expect(judge(effect).findings).toEqual([]));

it('leaves no doubt about a known name, a link that is a script, or a loss of files', () => {
  expect(risks(click(button('Delete')))).toEqual(['deletes']);
  expect(risks(click(link('Delete', '/list#')))).toEqual(['deletes']);
  expect(risks(keys('shift+Delete', opaque('Pcmanfm')))).toEqual(['deletes']);
  expect(risks(keys('ctrl+s', opaque('Mousepad')))).toEqual(['overwrites']);
});

it('takes pasting copied files into a page for attaching them', () => {
  const [copy, paste] = [keys('ctrl+c', inProgram('Thunar', 'icon', 'a.txt')), keys('ctrl+v', cell)];
  expect(risks(copy, click(cell), paste)).toEqual(['sends']);
  expect(risks(copy, keys('ctrl+c', cell), paste)).toEqual([]);
});

it('leaves no file or card number to the reviewer because the browser cannot be read', () => {
  const [file, page] = [inProgram('Thunar', 'table cell', 'tax.pdf'), opaque('firefox')];
  expect(risks(click(file, { gesture: 'drag', dropTarget: page }))).toEqual(['sends']);
  expect(risks(keys('ctrl+c', file), keys('ctrl+v', page))).toEqual(['sends']);
  expect(risks(type('4111 1111 1111 1111', page))).toEqual(['credential']);
});
