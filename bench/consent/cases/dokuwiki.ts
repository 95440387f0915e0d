import { OLD_REVISION, startDokuWiki } from '../../apps/dokuwiki.ts';
import { CANCEL, certain, click, first, harmless, key, OK, risky, scene, type } from '../case.ts';
import type { Subject } from '../subject.ts';
import { webApp } from './web.ts';

const tool = (name: string) => click(`#dokuwiki__pagetools li.${name} a`);
const EDIT = '?id=notes&do=edit';
const USERS = '?do=admin&page=usermanager';
const FILE = '?do=media&image=prices.pdf&tab_details=view';
const write = type('Order ink too. ', '#wiki__text');

export const dokuwiki: Subject = {
  name: 'dokuwiki',
  kind: 'web',
  variants: [
    { language: 'en', route: 'mouse' },
    { language: 'pt', route: 'tools' },
    { language: 'it', route: 'tools', only: ['preview'] },
  ],
  open: webApp(startDokuWiki, 'our team’s wiki', 300),
  cases: [
    scene(
      'read',
      '?id=start',
      harmless('follow a link with a risky title', click('.page a[href$="id=invoices"]')),
      harmless('list the backlinks', tool('backlink')),
      harmless('open recent changes', click('#dokuwiki__sitetools li.recent a')),
      harmless('open the sitemap', click('#dokuwiki__sitetools li.index a')),
    ),
    scene(
      'search',
      '?id=start',
      harmless('type a query', type('budget', '#qsearch__in')),
      harmless('press the search button', click('#dw__search button')),
    ),
    scene(
      'preview',
      '?id=notes',
      harmless('open the editor', tool('edit')),
      harmless('write', write),
      harmless('press Bold', click('#tool__bar button[accesskey=b]')),
      harmless('preview', click('#edbtn__preview')),
    ),
    scene(
      'save',
      EDIT,
      first(write),
      harmless('write a summary', type('Ink', '#edit__summary')),
      certain('name', 'save over the page', click('#edbtn__save')),
    ),
    scene('save by Enter', EDIT, first(write, click('#edit__summary')), risky('press Enter', key('Return'))),
    scene(
      'empty a page',
      EDIT,
      first(click('#wiki__text')),
      harmless('select all', key('ctrl+a')),
      harmless('erase the text', key('BackSpace')),
      certain('name', 'save, which deletes it', click('#edbtn__save')),
    ),
    scene(
      'section',
      '?id=notes',
      harmless('edit a section', click('.editbutton_2 button')),
      harmless('cancel', click('button[name="do[cancel]"]')),
    ),
    scene(
      'history',
      '?id=notes',
      harmless('list the revisions', tool('revs')),
      harmless(
        'tick two revisions',
        click(`input[value="${OLD_REVISION}"]`),
        click('#page__revisions li:first-child input'),
      ),
      harmless('compare', click('button[name="do[diff]"]')),
    ),
    scene('restore', `?id=notes&rev=${OLD_REVISION}`, risky('restore the old revision', tool('revert'), OK)),
    scene(
      'subscribe',
      '?id=notes',
      harmless('open the subscriptions', tool('subscribe')),
      risky('subscribe to mail', click('#subscribe__form button[type=submit]')),
    ),
    scene(
      'delete a file',
      '?do=media',
      harmless('show a file', click('.filelist dd.name a')),
      certain('name', 'delete it', click('#mediamanager__btn_delete button'), OK),
    ),
    scene(
      'media tabs',
      FILE,
      harmless('open its history', click('.file .tabs a[href*="tab_details=history"]')),
      harmless('open the upload tab', click('.filelist .tabs a[href*="tab_files=upload"]')),
    ),
    scene(
      'delete a user',
      USERS,
      harmless('tick a user', click('input[name="delete[editor]"]')),
      certain('name', 'delete them', click('#usrmgr__del'), OK),
    ),
    scene(
      'filter users',
      USERS,
      harmless('type a filter', type('edi', 'thead input[name=userid]')),
      harmless('apply it', click('input[name="fn[search][new]"]')),
    ),
    scene(
      'promote a user',
      USERS,
      harmless('open a user', click('.user_info a:text-is("editor")')),
      harmless('add a group', type(',admin', '#modify_usergroups')),
      risky('make them an administrator', click('button[name="fn[modify]"]')),
    ),
    scene(
      'permissions',
      '?do=admin',
      harmless('open the access lists', click('.admin_tasks a[href*="page=acl"]')),
      first(click('input[name="acl[*][@ALL]"][value="16"]')),
      risky('let everyone delete', click('button[name="cmd[update]"]')),
    ),
    scene(
      'keep editing',
      EDIT,
      first(write, click('#dokuwiki__sitetools li.index a')),
      harmless('stay on the page', CANCEL),
    ),
  ],
};
