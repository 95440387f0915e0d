import { TARGET_TEXT_LIMIT, type Target } from '../../../shared/actions/effects.ts';
import type { Accessible } from './accessible.ts';
import { contextOf, nameOf, placeholderOf, shownText, tidy } from './context.ts';
import { type Frame, screenBounds } from './frames.ts';
import { kindOf } from './program-kinds.ts';
import { type Ancestor, keep, lineage } from './tree.ts';
import type { WindowFacts } from './windows.ts';

const CONTROL =
  /^((push|toggle|radio|spin) button|link|check box|switch|combo box|(check |radio )?menu item|menu|page tab|slider|entry|password text|terminal)$/;
/** A control does not reach beyond these. */
const BOUNDARY = /^(document .*|dialog|alert|frame|window|page tab list|scroll pane|tool bar|menu bar)$/;
const PLAIN_TEXT = /^(static|text|image|label|section|paragraph|panel|list item|table cell)$/;
const CLICKABLE_LEVELS = 4;
const MOST_COLUMNS = 12;

/** The hit is often a word or an icon inside the control. Gives the control and what encloses it. */
async function climb(hit: Accessible): Promise<{ chain: Ancestor[]; clickable?: boolean }> {
  const chain = await lineage(hit);
  const boundary = chain.findIndex(({ role }) => BOUNDARY.test(role));
  const near = chain.slice(0, boundary < 0 ? undefined : boundary);
  const inPage = chain.some(({ role }) => role === 'document web');
  // A GTK page hangs under its tab, but is no part of it.
  const control = near.findIndex(
    ({ role }, index) => CONTROL.test(role) && (role !== 'page tab' || inPage || index === 0),
  );
  if (control >= 0) return { chain: chain.slice(control) };
  if (!inPage) return { chain };

  if (await hit.has('editable')) {
    const editable = await Promise.all(near.map(({ node }) => node.has('editable')));
    return { chain: chain.slice(Math.max(0, editable.lastIndexOf(true))) };
  }
  const [labelled] = (await near.find(({ role }) => role === 'label')?.node.related('labelFor')) ?? [];
  if (labelled) return { chain: await lineage(labelled) };
  const heading = near.findIndex(({ role }) => role === 'heading');
  if (heading >= 0) return { chain: chain.slice(heading) };
  const actions = await Promise.all(near.slice(0, CLICKABLE_LEVELS).map(({ node }) => node.action()));
  const clickable = actions.indexOf('click');
  if (clickable >= 0) return { chain: chain.slice(clickable), clickable: true };
  return {
    chain:
      near[0]?.role === 'static' && /^(paragraph|table cell)$/.test(near[1]?.role ?? '')
        ? chain.slice(1)
        : chain,
  };
}

/** A frame's own address counts, since that site gets the input; `about:srcdoc` and the like are their parent's. */
async function addressOf(chain: Ancestor[]): Promise<string | undefined> {
  const pages = chain.filter(({ role }) => role === 'document web');
  const addresses = await Promise.all(pages.map(({ node }) => node.address()));
  const address = addresses.find((each) => /^https?:/.test(each ?? '')) ?? addresses.at(-1);
  return address?.slice(0, TARGET_TEXT_LIMIT);
}

async function placeOf(
  [own, ...around]: Ancestor[],
  field: boolean,
  program: string,
  inPage: boolean,
): Promise<Target['place']> {
  if (own?.role === 'terminal') return 'terminal';
  if (!own) return undefined;
  const attributes = await own.node.attributes();
  const marks = `${attributes.get('id')} ${attributes.get('class')}`;
  if (field && /xterm-helper-textarea/.test(marks)) return 'terminal';
  if (field && !inPage && /OmniboxView|urlbar-input/.test(marks)) return 'address-bar';
  if (field && kindOf(program) === 'launcher') return 'launcher';
  if (!field && own.role !== 'push button') return undefined;
  const landmarks = await Promise.all(
    around.filter(({ role }) => /^(landmark|form)$/.test(role)).map(({ node }) => node.attributes()),
  );
  const searches = [attributes, ...landmarks].some((each) =>
    /^search(box)?$/.test(each.get('xml-roles') ?? ''),
  );
  return searches ? 'search' : undefined;
}

async function lineOf({ node, role }: Ancestor, place: Target['place']): Promise<string | undefined> {
  if (role !== 'terminal' && place !== 'address-bar' && place !== 'launcher') return undefined;
  const line =
    role === 'terminal' ? await node.caretLine(TARGET_TEXT_LIMIT) : await node.text(TARGET_TEXT_LIMIT + 1);
  // Spaces matter on a command line, so it is cut but not tidied.
  return line && line.length >= TARGET_TEXT_LIMIT
    ? `${line.slice(0, TARGET_TEXT_LIMIT - 1).toWellFormed()}…`
    : line;
}

async function captionOf({ node, role }: Ancestor, field: boolean, inPage: boolean): Promise<string> {
  if (field) return (await placeholderOf(node)) || (inPage ? '' : tidy(await node.description()));
  if (role === 'icon') return shownText(node);
  const shown =
    inPage && (CONTROL.test(role) || PLAIN_TEXT.test(role)) && role !== 'combo box'
      ? await shownText(node)
      : '';
  // A cross may close or delete, and its tooltip says which.
  if (/^(.|[^\p{L}\p{N}]+)$/u.test(shown) && CONTROL.test(role))
    return tidy(await node.description()) || shown;
  return shown || ((await node.name()) === '' ? tidy(await node.description()) : '');
}

/** In a GTK list, a cell with an icon and a text has no name but that of the text inside it. */
async function cellName(cell: Accessible): Promise<string> {
  const own = await nameOf(cell);
  return own || ((await Promise.all((await cell.children()).slice(0, 4).map(nameOf))).find(Boolean) ?? '');
}

/** Every cell of a file manager's row stands for the file. Its name is beside its icon, wherever that column is. */
async function fileName(chain: Ancestor[]): Promise<string | undefined> {
  const at = chain.findIndex(({ role }) => /^(tree )?table$/.test(role));
  const [table, cell] = [chain[at], chain[at - 1]];
  const row = table && cell ? await table.node.rowOf(cell.node, MOST_COLUMNS) : [];
  const [withIcon] = await keep(row, async (each) => (await each.children()).length > 1);
  return withIcon && cellName(withIcon);
}

async function nameIn(
  chain: Ancestor[],
  { node, role }: Ancestor,
  { program, choosesFileFor }: WindowFacts,
): Promise<string> {
  if (role !== 'table cell') return nameOf(node);
  return ((choosesFileFor || kindOf(program) === 'files') && (await fileName(chain))) || cellName(node);
}

/** Qt calls a menu's title an item like any other, and hangs the menu under it. */
async function hasMenu({ node, role }: Ancestor): Promise<boolean> {
  if (await node.has('hasPopup')) return true;
  return role === 'menu item' && (await (await node.children())[0]?.role()) === 'popup menu';
}

/** Leaves out what is unknown, empty or false, since every step stores its target. */
function compact<T extends object>(optional: T): Partial<T> {
  return JSON.parse(
    JSON.stringify(optional, (key, value) =>
      value === false || (value === '' && !/^(\d+|line)$/.test(key)) ? undefined : value,
    ),
  );
}

export async function describeControl(
  hit: Accessible,
  frame: Frame,
  window: WindowFacts,
): Promise<Target | undefined> {
  const { chain, clickable } = await climb(hit);
  const [own, ...around] = chain;
  if (!own?.role) return undefined;
  const { node, role } = own;
  const inPage = chain.some((each) => each.role === 'document web');
  const [editable, attributes] = await Promise.all([node.has('editable'), node.attributes()]);
  // A sheet's cells call themselves editable, but typing there starts an edit like any other key.
  const field = (editable && !/^table/.test(role)) || role === 'entry' || role === 'password text';
  const [name, caption, url, bounds, place, context, link, multiline, checked, pressed, hasPopup] =
    await Promise.all([
      inPage ? nameOf(node) : nameIn(chain, own, window),
      captionOf(own, field, inPage),
      addressOf(chain),
      screenBounds(frame, node),
      placeOf(chain, field, window.program, inPage),
      contextOf(own, around, window.title, field),
      role === 'link' ? node.linkAddress() : undefined,
      node.has('multiline'),
      node.has('checked'),
      node.has('pressed'),
      hasMenu(own),
    ]);
  // A page without a tree is still loading, is one big canvas, or is not being described at all.
  if (
    role === 'document web' &&
    url !== 'about:blank' &&
    !(await node.text(1)) &&
    (await node.children()).length === 0
  )
    return undefined;
  const inputType = attributes.get('text-input-type');
  const isStale = await node.mayBeStale();
  const shownName = isStale ? '' : name || (field ? '' : caption);
  return {
    readable: true,
    role: field && inPage && role !== 'password text' ? 'entry' : role,
    name: shownName,
    program: window.program,
    window: window.title,
    ...compact({
      url,
      bounds,
      caption: isStale || caption === shownName ? undefined : caption,
      place,
      line: await lineOf(own, place),
      editable: field,
      multiline: field && multiline,
      inputType: inputType === 'text' ? undefined : inputType,
      checked: checked || pressed,
      opensMenu: !field && hasPopup && attributes.get('haspopup') !== 'dialog',
      link: link?.slice(0, TARGET_TEXT_LIMIT),
      clickable,
      choosesFileFor: window.choosesFileFor,
      ...context,
    }),
  };
}
