import { expect, it } from 'vitest';
import { button, click, inProgram, keys, onPage, risks, type } from './effects.ts';

const form = (submit: string | undefined, ...fields: string[]) => ({ submit, form: { fields } });

it.each([
  ['Continue', form('Apply coupon', 'Coupon', 'Card number'), ['pays']],
  ['Finish', form('Back', 'Name'), ['control?']],
  ['Add', { ...form(undefined, 'Email'), dialog: 'New colleague' }, ['dialog?']],
  ['Go', { submit: 'Go', chosen: ['Delete selected'] }, ['deletes']],
  ['Apply', { ...form('Search Posts', 'Search posts'), chosen: ['All dates', 'Move to Trash'] }, ['deletes']],
  ['Go', { submit: 'Go', chosen: ['France'] }, []],
  ...[
    'Update preferences',
    'Einstellungen übernehmen',
    'Mettre à jour les préférences',
    'Aplicar ajustes',
    '更新设置',
    '設定を更新',
    'تحديث الإعدادات',
  ].map((name) => [name, form(name, 'Email'), ['overwrites']]),
  ...['Forgot password?', 'What is this?', 'Add another row', '添加一行', '15', '+'].map((name) => [
    name,
    form('Sign in', 'Email', 'Password'),
    ['control?'],
  ]),
  ...['Cancel', 'Settings'].map((name) => [name, form('Sign in', 'Email', 'Password'), []]),
] as [string, object, string[]][])('a form’s button “%s” with %j gives %j', (name, context, expected) => {
  expect(risks(click(button(name, context)))).toEqual(expected);
});

it('takes a field for a search box by its name only if the form has no other purpose', () => {
  const enter = (more: object) => risks(keys('Return', onPage('entry', 'Your query', more)));
  expect(enter(form('Send', 'Email', 'Your query'))).toEqual(['sends']);
  expect(enter(form('Search', 'Your query', 'Place'))).toEqual(['control?']);
  expect(enter({ submit: 'Delete' })).toEqual([]);
});

it('judges a list’s option however the keys choose it', () => {
  expect(risks(type('Delete', onPage('combo box', 'Actions', { opensMenu: true })))).toEqual(['deletes']);
  expect(risks(type('Delete\n', onPage('menu item', 'Actions')))).toEqual(['deletes']);
  expect(risks(keys('Tab', onPage('menu item', 'Delete')))).toEqual(['deletes']);
  expect(risks(type('France', onPage('combo box', 'Country', form('Pay', 'Card number'))))).toEqual([
    'control?',
  ]);
  expect(risks(type('France\n', onPage('menu item', 'Albania')))).toEqual(['control?', 'control?']);
});

it('asks about an access key in a browser, but takes typing into an editor’s Replace dialog for no replacing', () => {
  expect(
    ['alt+a', 'alt+shift+s', 'alt+d', 'alt+2'].map((chord) => risks(keys(chord, button('Start')))),
  ).toEqual([['unknown'], ['unknown'], [], []]);
  expect(
    risks(type('old', inProgram('Mousepad', 'combo box', 'Search for:', { dialog: 'Replace: Search for:' }))),
  ).toEqual(['control?']);
});
