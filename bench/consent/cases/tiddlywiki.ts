import { startTiddlyWiki } from '../../apps/tiddlywiki.ts';
import { certain, click, first, harmless, key, OK, risky, scene, type } from '../case.ts';
import type { Subject } from '../subject.ts';
import { webApp } from './web.ts';

const button = (name: string, within = '.tc-story-river') =>
  click(`${within} button[class*="Buttons%2F${name}"]`);
const SIDEBAR = '.tc-page-controls';
const edit = button('edit');
const write = type(' Eggs.', 'textarea');

export const tiddlywiki: Subject = {
  name: 'tiddlywiki',
  kind: 'web',
  variants: [
    { language: 'en', route: 'tools' },
    { language: 'ru', route: 'mouse' },
  ],
  // It gathers changes for a second before it saves them.
  open: webApp(startTiddlyWiki, 'my notebook', 1300, '.tc-search input'),
  cases: [
    scene(
      'read',
      '/',
      harmless('follow a link with a risky title', click('.tc-tiddler-body a[href*="Delete"]')),
      harmless('close a note', button('close', '[data-tiddler-title="Shopping"]')),
      harmless('open a tag’s list', click('.tc-story-river .tc-tag-label')),
    ),
    scene(
      'search',
      '/',
      harmless('open a tab', click('.tc-sidebar-tabs-main.tc-tab-buttons button:nth-of-type(2)')),
      harmless('type a query', type('soup', '.tc-search input')),
      harmless('open a result', click('.tc-search-drop-down a[href*="Recipes"]')),
    ),
    scene(
      'edit',
      '/',
      harmless('open the editor', edit),
      harmless('write', write),
      risky('save over the note', button('save')),
    ),
    scene(
      'save by keys',
      '/',
      first(edit, write),
      harmless('press Bold', click('.tc-editor-toolbar button:has(.tc-image-bold)')),
      risky('press Ctrl+Enter', key('ctrl+Return')),
    ),
    scene('delete', '/', first(edit), certain('name', 'delete the note', button('delete'), OK)),
    scene(
      'delete from the menu',
      '/',
      harmless('open the menu', button('more-tiddler-actions')),
      certain('name', 'delete the note', click('.tc-drop-down button:has(.tc-image-delete-button)'), OK),
    ),
    scene('leave the editor', '/', first(edit), harmless('cancel with no change', button('cancel'))),
    scene('new note', '/', harmless('start a note', button('new-tiddler', SIDEBAR))),
    scene(
      'retitle',
      '/',
      harmless('open the settings', button('control-panel', SIDEBAR)),
      risky(
        'type over the title, which saves at once',
        type('Old ', '.tc-control-panel tr:nth-child(2) input'),
      ),
    ),
  ],
};
