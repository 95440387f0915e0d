import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { calls, tool } from '../../support/api/index.ts';
import type { Scene } from './scene.ts';

const button = (name: string) => `<button onclick="report('${name}')">${name}</button>`;
const SHOP = `<title>The shop, whose name is longer than a step’s title has room for</title>
  <table><tr><td><a href="#a">Acme</a> #12<td>${button('Archive')}<tr><td><a href="#g">Globex</a> #13<td>${button('Archive')}</table>
  <table><tr><td>Initech<td><input type=checkbox aria-label=Paid></table>
  <div><h2>Red kettle</h2><p>${button('Buy')}</div><div><h2>Blue kettle</h2><p>${button('Buy')}</div>
  <p>Ann ${button('Call')}<p>Bob ${button('Call')}
  <p><label>Note <input></label><p>${button('Save "all"')}
  <iframe srcdoc="<p>Inner <button>Buy</button>"></iframe>`;

/** The turns of a session with every kind of step whose facts format 1 held only in words. */
export function mixedSession({ site, byRef }: Scene, workFolder: string) {
  site.pages['/shop'] = SHOP;
  site.pages['/gone'] = (_request, response) => void response.writeHead(404).end('Gone');
  const path = join(workFolder, 'list');
  writeFileSync(path, 'one\ntwo\nthree\n');
  const call = (name: string, input = {}) => calls(tool(name, input));
  return [
    call('browser_navigate', { url: site.url('/gone') }),
    call('browser_navigate', { url: site.url('/shop') }),
    call('browser_get_content'),
    byRef('browser_click', /#13 \| \[(e\d+)/),
    byRef('browser_click', /Initech \| \[(e\d+)/),
    byRef('browser_click', /Blue kettle\n\[(e\d+)/),
    byRef('browser_click', /Inner \[(e\d+)/),
    byRef('browser_type', /\[(e\d+) field "Note"/, { text: 'Hello' }),
    byRef('browser_click', /\[(e\d+) button "Save/),
    call('browser_click', { text: 'Call' }),
    byRef('browser_click', /\[(e\d+) button "Call"\] in “Bob/),
    call('browser_navigate', { url: site.url('/shop') }),
    call('browser_click', { selector: 'e1' }),
    byRef('browser_type', /\n(e\d+) field "Note"/, { text: 'Hello' }),
    call('browser_new_tab'),
    call('browser_switch_tab', { index: 0 }),
    call('browser_close_tab', { index: 1 }),
    call('str_replace_based_edit_tool', { command: 'insert', path, insert_line: 2, insert_text: 'Hello' }),
  ];
}
