import { z } from 'zod';
import type { Point, Rect } from '../../../shared/geometry.ts';
import { type Call, Refusal } from './bus.ts';
import { ROLES } from './roles.ts';

export const ROOT = '/org/a11y/atspi/accessible/root';

/** Those that are read in ways of their own. GTK 3 calls itself "gtk". */
const TOOLKITS = [
  ['Chromium', 'chromium'],
  ['Gecko', 'gecko'],
  ['GTK', 'gtk4'],
  ['Qt', 'qt'],
] as const;
export type Toolkit = (typeof TOOLKITS)[number][1];

/** Bit numbers in AT-SPI's state set. */
const STATES = {
  active: 1,
  busy: 3,
  checked: 4,
  editable: 7,
  enabled: 8,
  focused: 12,
  multiline: 17,
  pressed: 20,
  selected: 23,
  sensitive: 24,
  showing: 25,
  visible: 30,
  managesDescendants: 31,
  isDefault: 39,
  hasPopup: 42,
} as const;
export type State = keyof typeof STATES;

const RELATIONS = { labelFor: 1, labelledBy: 2 } as const;
const COORDINATES = { screen: 0, window: 1 };
const NULL_PATH = '/org/a11y/atspi/null';
const OUT_OF_SIGHT = -(2 ** 31);
const MATCH = { all: 1, any: 2 };
const IN_TREE_ORDER = 1;
/** A list or a sheet can have millions, and asking for them all would freeze its program. */
const MOST_CHILDREN = 300;

const Reference = z.tuple([z.string(), z.string()]);
const References = z.array(Reference);
const Pairs = z.array(z.tuple([z.string(), z.string()]));
const Numbers = z.array(z.number());
const Relations = z.array(z.tuple([z.number(), References]));
const variant = <T>(value: z.ZodType<T>) =>
  z.tuple([z.unknown(), z.tuple([value])]).transform(([, [inner]]) => inner);
const TextValue = variant(z.string());
const NumberValue = variant(z.number());
const ReferenceValue = variant(Reference);
const Plain = z.string();

/** One look at a program's tree. Answers are remembered, so it must not outlive that look. */
export class Reading {
  readonly call: (call: Call) => Promise<unknown>;
  readonly #nodes = new Map<string, Accessible>();

  constructor(call: (call: Call) => Promise<unknown>) {
    this.call = call;
  }

  node(owner: string, path: string): Accessible {
    const node = this.#nodes.get(owner + path) ?? new Accessible(this, owner, path);
    this.#nodes.set(owner + path, node);
    return node;
  }
}

/** One object of a program's tree. What it refuses to answer counts as empty; only silence rejects. */
export class Accessible {
  readonly #reading: Reading;
  readonly #owner: string;
  readonly #path: string;
  readonly #answers = new Map<string, Promise<unknown>>();

  constructor(reading: Reading, owner: string, path: string) {
    this.#reading = reading;
    this.#owner = owner;
    this.#path = path;
  }

  async #call<T>(
    schema: z.ZodType<T>,
    method: string,
    signature?: string,
    ...body: unknown[]
  ): Promise<T | undefined> {
    const [group, member = ''] = method.split('.');
    const name = group === 'Properties' ? 'org.freedesktop.DBus.Properties' : `org.a11y.atspi.${group}`;
    const call = { destination: this.#owner, path: this.#path, interface: name, member, signature, body };
    try {
      return schema.safeParse(await this.#reading.call(call)).data;
    } catch (error) {
      if (error instanceof Refusal) return undefined;
      throw error;
    }
  }

  /** Names it among its program's objects, from one look to the next. */
  get path(): string {
    return this.#path;
  }

  /** Another object of the same program. */
  fellow(path: string): Accessible {
    return this.#reading.node(this.#owner, path);
  }

  #once<T>(key: string, ask: () => Promise<T>): Promise<T> {
    const answer = (this.#answers.get(key) as Promise<T> | undefined) ?? ask();
    this.#answers.set(key, answer);
    return answer;
  }

  #property<T>(schema: z.ZodType<T>, group: string, name: string): Promise<T | undefined> {
    return this.#once(name, () =>
      this.#call(schema, 'Properties.Get', 'ss', `org.a11y.atspi.${group}`, name),
    );
  }

  #resolve(references: ([string, string] | undefined)[] = []): Accessible[] {
    return references.flatMap((each) =>
      each?.[0] && each[1] !== NULL_PATH ? [this.#reading.node(...each)] : [],
    );
  }

  async #isGtk4(): Promise<boolean> {
    return (await this.toolkit()) === 'gtk4';
  }

  /** GTK 4 has names of its own for roles, by which a password field is a text box. Its numbers are the usual ones. */
  async #gtk4Role(): Promise<string> {
    const number = await this.#call(z.number(), 'Accessible.GetRole');
    const role = number === undefined ? '' : (ROLES[number] ?? 'unknown');
    if (role !== 'filler') return role;
    if ((await this.parent())?.path === ROOT) return 'dialog';
    // With nothing in it, it draws its content itself.
    return (await this.children()).length > 0 ? role : 'unknown';
  }

  role(): Promise<string> {
    return this.#once('role', async () => {
      if (await this.#isGtk4()) return this.#gtk4Role();
      const role = (await this.#call(Plain, 'Accessible.GetRoleName')) ?? '';
      // Newer versions of AT-SPI renamed it.
      return role === 'button' ? 'push button' : role;
    });
  }

  async has(state: State): Promise<boolean> {
    // GTK 4 marks only its main windows as showing.
    if (state === 'showing' && (await this.#isGtk4()))
      return (await Promise.all([this.has('visible'), this.bounds()])).every(Boolean);
    const words = await this.#once('states', () => this.#call(Numbers, 'Accessible.GetState'));
    const isSet = (bit: number): boolean => (((words?.[bit >> 5] ?? 0) >>> (bit & 31)) & 1) === 1;
    if (isSet(STATES[state])) return true;
    const pane = state === 'showing' && isSet(STATES.visible) ? await this.#scrollPane() : undefined;
    return (await pane?.has('showing')) ?? false;
  }

  /** That around a viewport. Once it is scrolled by its own height, GTK 3 takes a viewport itself to be out of sight. */
  async #scrollPane(): Promise<Accessible | undefined> {
    const parent = (await this.role()) === 'viewport' ? await this.parent() : undefined;
    return (await parent?.role()) === 'scroll pane' ? parent : undefined;
  }

  async name(): Promise<string> {
    const name = (await this.#property(TextValue, 'Accessible', 'Name')) ?? '';
    if (!(await this.#isGtk4())) return name;
    // GTK 4 names a button "_Save Save", and a nameless widget after its class.
    if (/^([A-Z][a-z]+){2,}$/.test(name) && (await this.role()) !== 'label') return '';
    return /^(.+) \1$/.exec(name.replace('_', ''))?.[1] ?? name;
  }

  /** GTK 4 describes nothing of its older kinds of list but their headers. */
  async hidesRows(): Promise<boolean> {
    return (
      (await this.#isGtk4()) &&
      /^Gtk(Tree|Icon)View$/.test((await this.#property(TextValue, 'Accessible', 'Name')) ?? '')
    );
  }

  /**
   * It is Thunar's list of files, or a cell of it. Thunar sorts that list without telling GTK, whose cells go on giving
   * the rows that they were first asked about. No question refreshes them, and no event tells when it has happened.
   */
  mayBeStale(): Promise<boolean> {
    return this.#once('stale', async () => {
      if (!/^thunar$/i.test(await this.fellow(ROOT).name())) return false;
      const role = await this.role();
      if (role === 'table cell') return (await (await this.parent())?.mayBeStale()) ?? false;
      if (!/^(tree )?table$/.test(role)) return false;
      // The side pane has no headers.
      const [header] = this.#resolve([await this.#call(Reference, 'Table.GetColumnHeader', 'i', 0)]);
      return (await header?.has('showing')) ?? false;
    });
  }

  async description(): Promise<string> {
    return (await this.#property(TextValue, 'Accessible', 'Description')) ?? '';
  }

  async toolkit(): Promise<Toolkit | undefined> {
    const name = await this.fellow(ROOT).#property(TextValue, 'Application', 'ToolkitName');
    return TOOLKITS.find(([own]) => own === name)?.[1];
  }

  async parent(): Promise<Accessible | undefined> {
    return this.#resolve([await this.#property(ReferenceValue, 'Accessible', 'Parent')])[0];
  }

  /** Empty when there are too many to list. */
  children(): Promise<Accessible[]> {
    return this.#once('children', async () => {
      const [managed, count = 0] = await Promise.all([
        this.has('managesDescendants'),
        this.#property(NumberValue, 'Accessible', 'ChildCount'),
      ]);
      if (count <= 0 || count > MOST_CHILDREN) return [];
      // Writer manages its paragraphs, but counts only those in sight.
      if (managed && (await this.role()) !== 'document text') return [];
      return this.#resolve(await this.#call(References, 'Accessible.GetChildren'));
    });
  }

  attributes(): Promise<ReadonlyMap<string, string>> {
    return this.#once('attributes', async () => new Map(await this.#call(Pairs, 'Accessible.GetAttributes')));
  }

  async related(relation: keyof typeof RELATIONS): Promise<Accessible[]> {
    const all = await this.#once('relations', () => this.#call(Relations, 'Accessible.GetRelationSet'));
    return this.#resolve(all?.find(([type]) => type === RELATIONS[relation])?.[1]);
  }

  /** Programs log a warning for each call to an interface that the object lacks. */
  async implements(name: string): Promise<boolean> {
    const names = await this.#once('interfaces', () =>
      this.#call(z.array(Plain), 'Accessible.GetInterfaces'),
    );
    return names?.includes(`org.a11y.atspi.${name}`) ?? false;
  }

  async #coordinates(): Promise<number> {
    return (await this.#isGtk4()) ? COORDINATES.window : COORDINATES.screen;
  }

  /** In the program's own pixels: see `screenBounds`. */
  bounds(): Promise<Rect | undefined> {
    return this.#once('bounds', async () => {
      const [x = 0, y = 0, width = 0, height = 0] =
        (await this.#call(Numbers, 'Component.GetExtents', 'u', await this.#coordinates())) ?? [];
      const pane = x === OUT_OF_SIGHT ? await this.#scrollPane() : undefined;
      if (pane) return pane.bounds();
      return width > 0 && height > 0 ? { x, y, width, height } : undefined;
    });
  }

  /** Never remembered, since a second answer can be a better one. */
  async childAt({ x, y }: Point): Promise<Accessible | undefined> {
    const found = await this.#call(
      Reference,
      'Component.GetAccessibleAtPoint',
      'iiu',
      Math.round(x),
      Math.round(y),
      await this.#coordinates(),
    );
    return this.#resolve([found]).find((node) => node !== this);
  }

  async selectedChild(): Promise<Accessible | undefined> {
    if (!(await this.implements('Selection'))) return undefined;
    return this.#resolve([await this.#call(Reference, 'Selection.GetSelectedChild', 'i', 0)])[0];
  }

  /** The first cells of the row that one of this table's cells is in. */
  async rowOf(cell: Accessible, count: number): Promise<Accessible[]> {
    if (!(await this.implements('Table'))) return [];
    const [index = -1, columns = 0] = await Promise.all([
      cell.#call(z.number(), 'Accessible.GetIndexInParent'),
      this.#property(NumberValue, 'Table', 'NColumns'),
    ]);
    const row = index < 0 ? -1 : ((await this.#call(z.number(), 'Table.GetRowAtIndex', 'i', index)) ?? -1);
    const cells = Array.from({ length: row < 0 ? 0 : Math.min(columns, count) }, (_, column) =>
      this.#call(Reference, 'Table.GetAccessibleAt', 'ii', row, column),
    );
    return this.#resolve(await Promise.all(cells));
  }

  /** The name of what activating it does, such as "click". */
  async action(): Promise<string | undefined> {
    return (await this.implements('Action')) ? this.#call(Plain, 'Action.GetName', 'i', 0) : undefined;
  }

  /** Its text up to `limit` characters. U+FFFC stands where a child is. */
  async text(limit: number): Promise<string> {
    if ((await this.role()) === 'password text' || !(await this.implements('Text'))) return '';
    const length = (await this.#property(NumberValue, 'Text', 'CharacterCount')) ?? 0;
    return length > 0
      ? ((await this.#call(Plain, 'Text.GetText', 'ii', 0, Math.min(length, limit))) ?? '')
      : '';
  }

  /** Where one character of its text is. */
  async characterBounds(offset: number): Promise<Rect | undefined> {
    const [x = 0, y = 0, width = 0, height = 0] =
      (await this.#once(`character ${offset}`, async () =>
        this.#call(Numbers, 'Text.GetCharacterExtents', 'iu', offset, await this.#coordinates()),
      )) ?? [];
    return height > 0 ? { x, y, width, height } : undefined;
  }

  /** The line that the caret is on, or as much of it as lies within `reach` characters of the caret. */
  async caretLine(reach: number): Promise<string | undefined> {
    const [caret = -1, length = 0] = await Promise.all([
      this.#property(NumberValue, 'Text', 'CaretOffset'),
      this.#property(NumberValue, 'Text', 'CharacterCount'),
    ]);
    if (caret < 0) return undefined;
    const [before, after] = await Promise.all([
      this.#call(Plain, 'Text.GetText', 'ii', Math.max(0, caret - reach), caret),
      this.#call(Plain, 'Text.GetText', 'ii', caret, Math.min(length, caret + reach)),
    ]);
    return before === undefined ? undefined : `${before.split('\n').at(-1)}${after?.split('\n')[0] ?? ''}`;
  }

  address(): Promise<string | undefined> {
    return this.#once('address', async () => {
      const ask = (name: string) => this.#call(Plain, 'Document.GetAttributeValue', 's', name);
      const [firefox, chromium] = await Promise.all([ask('DocURL'), ask('URI')]);
      return firefox || chromium || undefined;
    });
  }

  async linkAddress(): Promise<string | undefined> {
    return (await this.#call(Plain, 'Hyperlink.GetURI', 'i', 0)) || undefined;
  }

  /** Has the program search below this object. Only for browsers: it makes LibreOffice visit every cell of a sheet. */
  async search(
    wanted: {
      state?: State;
      roles?: ('menu item' | 'password text' | 'push button' | 'entry' | 'document web')[];
    },
    count: number,
  ): Promise<Accessible[]> {
    const bits = (numbers: number[], words: number): number[] =>
      Array.from({ length: words }, (_, word) =>
        numbers.reduce((set, bit) => (bit >> 5 === word ? set | (1 << (bit & 31)) : set), 0),
      );
    const states = bits(wanted.state ? [STATES[wanted.state]] : [], 2);
    const roles = bits(wanted.roles?.map((role) => ROLES.indexOf(role)) ?? [], 4);
    const rule = [
      states,
      MATCH.all,
      [],
      MATCH.all,
      roles,
      wanted.roles ? MATCH.any : MATCH.all,
      [],
      MATCH.all,
      false,
    ];
    return this.#resolve(
      await this.#call(
        References,
        'Collection.GetMatches',
        '(aiia{ss}iaiiasib)uib',
        rule,
        IN_TREE_ORDER,
        count,
        true,
      ),
    );
  }
}
