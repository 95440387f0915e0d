import { TARGET_TEXT_LIMIT, type Target } from '../../../shared/actions/effects.ts';
import { shorten } from '../../../shared/text.ts';
import type { Accessible } from './accessible.ts';
import { type Ancestor, keep, showingChildren } from './tree.ts';

const DIALOG = /^(dialog|alert|file chooser|color chooser|font chooser)$/;
const FIELD = /^(entry|password text|spin button)$/;
const WORDS = /^(label|static|heading|paragraph|text|caption)$/;
/** Their words are choices or data, not the dialog's message. */
const NOT_THE_MESSAGE =
  /button|^(link|check box|combo box|menu.*|table|tree.*|list box|page tab list|tool bar|scroll bar)$/;
/** Anything taller is a part of the page, and slow to read. A button's height shows how far the page is enlarged. */
const QUESTION_BOX = { pixels: 480, buttons: 20 };
/** How pages name a dialog that has no such role. */
const DIALOG_CLASS = /modal|dialog|pop-?up|confirm|cookie|consent|gdpr/i;
const DIALOG_NODES = 200;
const NEIGHBOURHOOD_NODES = 30;
const NEIGHBOURHOOD_LEVELS = 3;
const NEIGHBOURHOOD = { pixels: 100, buttons: 4 };
const MOST_FIELDS = 12;
const FIELD_NAME_LIMIT = 40;
const CAPTION_LIMIT = 100;

export const tidy = (text: string, limit = TARGET_TEXT_LIMIT): string =>
  shorten(text.replaceAll('\uFFFC', ' '), limit);

/** A control's name, or else the words of its label. */
export async function nameOf(node: Accessible): Promise<string> {
  return tidy((await node.name()) || ((await (await node.related('labelledBy'))[0]?.name()) ?? ''));
}

export async function placeholderOf(node: Accessible): Promise<string> {
  const attributes = await node.attributes();
  return tidy(attributes.get('placeholder') ?? attributes.get('placeholder-text') ?? '');
}

interface Survey {
  words: string[];
  fields: Accessible[];
  buttons: Accessible[];
  /** There was more than could be visited. */
  cut: boolean;
}

/** What a dialog or the like holds, in reading order. It never reads what is in a field. */
async function survey(root: Accessible, budget: number): Promise<Survey> {
  let left = budget;
  const visit = async (node: Accessible): Promise<Omit<Survey, 'cut'>> => {
    const none = { words: [], fields: [], buttons: [] };
    const [role, editable] = await Promise.all([node.role(), node.has('editable')]);
    if (editable || FIELD.test(role)) return { ...none, fields: [node] };
    if (role === 'push button') return { ...none, buttons: [node] };
    if (node !== root && NOT_THE_MESSAGE.test(role)) return none;
    const children = await showingChildren(node);
    left -= children.length;
    const parts = left < 0 ? [] : await Promise.all(children.map(visit));
    const words = parts.flatMap((part) => part.words);
    const isText = words.length === 0 && (WORDS.test(role) || role === 'section');
    return {
      words: isText
        ? [(await node.text(TARGET_TEXT_LIMIT)) || (await node.name())]
        : await ownWordsOr(node, role, words),
      fields: parts.flatMap((part) => part.fields),
      buttons: parts.flatMap((part) => part.buttons),
    };
  };
  return { ...(await visit(root)), cut: left < 0 };
}

/** Firefox has no nodes for plain text, so a block's own words stand beside those of its children. */
async function ownWordsOr(node: Accessible, role: string, childWords: string[]): Promise<string[]> {
  if (!WORDS.test(role) && role !== 'section' && !DIALOG.test(role)) return childWords;
  const own = tidy(await node.text(TARGET_TEXT_LIMIT));
  const rest = childWords.filter((each) => !own.includes(tidy(each)));
  return [own, ...rest];
}

/** The words that a control shows, whatever it is named. */
export async function shownText(node: Accessible): Promise<string> {
  const own = await node.text(CAPTION_LIMIT);
  if (!own.includes('\uFFFC')) return tidy(own, CAPTION_LIMIT);
  // Chromium lists plain text among the children too, but marks no place for it.
  const embedded = await keep(
    (await node.children()).slice(0, 8),
    async (child) => (await child.role()) !== 'static',
  );
  const parts = await Promise.all(
    embedded.map(async (child) => ((await child.has('editable')) ? '' : child.text(CAPTION_LIMIT))),
  );
  return tidy(
    own.replaceAll('\uFFFC', () => ` ${parts.shift() ?? ''} `),
    CAPTION_LIMIT,
  );
}

type Context = Pick<Target, 'dialog' | 'tab' | 'submit' | 'form' | 'chosen'>;

async function describeFields(name: string, fields: Accessible[]): Promise<Target['form']> {
  if (fields.length === 0) return undefined;
  const roles = await Promise.all(fields.map((field) => field.role()));
  const names = await Promise.all(
    fields
      .slice(0, MOST_FIELDS)
      .map(async (field) => tidy((await nameOf(field)) || (await placeholderOf(field)), FIELD_NAME_LIMIT)),
  );
  return { name: name || undefined, fields: names, password: roles.includes('password text') || undefined };
}

async function describeDialog(title: string, { words, fields, buttons }: Survey): Promise<Context> {
  const [preset] = await keep(buttons, (button) => button.has('isDefault'));
  const heading = tidy(title);
  const message = [...new Set(words.map((each) => tidy(each)))].filter((each) => each && each !== heading);
  const colon = message.length > 0 && /[^\p{Terminal_Punctuation}…]$/u.test(heading) ? ':' : '';
  return {
    dialog: tidy([heading + colon, ...message].join(' ')) || undefined,
    submit: preset && (await nameOf(preset)),
    form: await describeFields('', fields),
  };
}

async function describeForm(form: Accessible): Promise<Context> {
  const [name, fields, [submit], options] = await Promise.all([
    form.name(),
    form.search({ roles: ['entry', 'password text'] }, 4 * MOST_FIELDS),
    form.search({ state: 'isDefault', roles: ['push button'] }, 1),
    form.search({ state: 'selected', roles: ['menu item'] }, MOST_FIELDS),
  ]);
  const chosen = await Promise.all(
    options.map(async (option) => tidy(await option.name(), FIELD_NAME_LIMIT)),
  );
  return {
    chosen: chosen.length > 0 ? chosen : undefined,
    submit: submit && (await nameOf(submit)),
    form: await describeFields(tidy(name, FIELD_NAME_LIMIT), fields),
  };
}

/** Many pages put their questions in a plain box. It is known by its class, or by being small and asking something. */
async function improvisedDialog(button: Accessible, around: Ancestor[]): Promise<Context | undefined> {
  const inPage = around.filter(({ role }) => role !== 'document web');
  const marks = await Promise.all(inPage.map(({ node }) => node.attributes()));
  const marked = inPage.filter((_, index) => {
    const attributes = marks[index];
    return (
      attributes?.get('tag') !== 'body' &&
      DIALOG_CLASS.test(`${attributes?.get('id')} ${attributes?.get('class')}`)
    );
  });
  for (const { node } of marked.slice(0, NEIGHBOURHOOD_LEVELS)) {
    const context = await describeDialog('', await survey(node, DIALOG_NODES));
    if (context.dialog) return context;
  }
  const tallest = Math.max(
    QUESTION_BOX.pixels,
    QUESTION_BOX.buttons * ((await button.bounds())?.height ?? 0),
  );
  for (const [level, { node }] of around.slice(0, NEIGHBOURHOOD_LEVELS).entries()) {
    const [children, bounds] = await Promise.all([node.children(), node.bounds()]);
    if (children.length > NEIGHBOURHOOD_NODES / 3) break;
    if (level > 0 && (bounds?.height ?? 0) > tallest) break;
    const found = await survey(node, NEIGHBOURHOOD_NODES);
    if (found.cut || found.fields.length > 0) break;
    if (/[?？؟]/.test(found.words.join(''))) return describeDialog('', found);
  }
  return undefined;
}

/** A message box's Send button is usually the last one close by. */
async function buttonBeside(field: Accessible, around: Ancestor[]): Promise<string | undefined> {
  const own = await field.bounds();
  if (!own) return undefined;
  const isClose = async (button: Accessible): Promise<boolean> => {
    const other = await button.bounds();
    return (
      other !== undefined &&
      other.y + other.height > own.y &&
      other.y < own.y + own.height + Math.max(NEIGHBOURHOOD.pixels, NEIGHBOURHOOD.buttons * other.height)
    );
  };
  for (const { node } of around.slice(0, NEIGHBOURHOOD_LEVELS)) {
    const last = (await keep(await node.search({ roles: ['push button'] }, MOST_FIELDS), isClose)).at(-1);
    if (last) return (await nameOf(last)) || undefined;
  }
  return undefined;
}

/** The dialog and the form around a control. `around` is what encloses it, innermost first. */
export async function contextOf(
  control: Ancestor,
  around: Ancestor[],
  title: string,
  isField: boolean,
): Promise<Context> {
  const pageAt = [control, ...around].findIndex(({ role }) => role === 'document web');
  const inPage = around.slice(0, Math.max(pageAt, 0));
  const boxes = [control, ...around].filter(({ role }) => DIALOG.test(role));
  // GTK's file dialog holds a file chooser, which has neither its title nor its buttons.
  const box = boxes[0]?.role === 'file chooser' ? boxes.at(-1) : boxes[0];
  const isForm = async (node: Accessible): Promise<boolean> =>
    (await node.role()) === 'form' ||
    ((await node.role()) === 'landmark' && (await node.attributes()).get('tag') === 'form');
  const readDialog = async (): Promise<Context | undefined> => {
    if (!box)
      return control.role === 'push button' && pageAt > 0
        ? improvisedDialog(control.node, inPage)
        : undefined;
    const isWindow = box === (around.at(-1) ?? control) && pageAt < 0;
    const [name, found] = await Promise.all([box.node.name(), survey(box.node, DIALOG_NODES)]);
    return describeDialog((isWindow && title) || name, found);
  };
  const readForm = async (): Promise<Context | undefined> => {
    const [form] = await keep(
      inPage.map(({ node }) => node),
      isForm,
    );
    return form && describeForm(form);
  };
  const sheet = box && pageAt < 0 ? around.find(({ role }) => role === 'page tab') : undefined;
  const [dialog, form, tab] = await Promise.all([readDialog(), readForm(), sheet && nameOf(sheet.node)]);
  const submit =
    form?.submit ??
    dialog?.submit ??
    // A button can belong to a form that it does not stand in.
    (control.role === 'push button' && pageAt > 0 && (await control.node.has('isDefault'))
      ? await nameOf(control.node)
      : undefined) ??
    (isField && pageAt > 0 ? await buttonBeside(control.node, inPage) : undefined);
  return { dialog: dialog?.dialog, tab, submit, form: form?.form ?? dialog?.form, chosen: form?.chosen };
}
