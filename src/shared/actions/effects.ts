import { z } from 'zod';
import { Rect } from '../geometry.ts';

/** No text in a target is longer than this, since every step stores one. */
export const TARGET_TEXT_LIMIT = 300;

/**
 * The control that a click would hit or a key would reach. Its names come from the program and can lie.
 * An optional field is left out when it is unknown, empty or false. "DOM:" says how to fill it from a page.
 */
export const Target = z.object({
  /** False when only the window is known, because the program does not describe its controls. */
  readable: z.boolean(),
  /**
   * The AT-SPI role name; empty when unreadable. DOM: "push button", "toggle button", "link", "entry" (any
   * text field), "password text", "check box", "radio button", "combo box", "menu item", "page tab",
   * "list item", "table cell", "slider", "canvas", "image", "heading", "paragraph", "document web", or else
   * "section". Text or an icon inside a control counts as that control.
   */
  role: z.string(),
  name: z.string(),
  program: z.string(),
  window: z.string(),
  url: z.string().optional(),
  /** In screen pixels of the whole display. */
  bounds: Rect.optional(),
  /** What the control shows or hints, where that differs from its name. DOM: its text, placeholder or title. */
  caption: z.string().optional(),
  /**
   * A place where input has a meaning of its own. "window-manager" covers frames, panels, their menus and the
   * bare desktop. DOM: "search" for a search box or a field in a search landmark.
   */
  place: z.enum(['terminal', 'launcher', 'address-bar', 'search', 'window-manager']).optional(),
  /** What Enter would act on in a terminal (with its prompt), a launcher or an address bar, where readable. */
  line: z.string().optional(),
  /** It takes typed text. */
  editable: z.boolean().optional(),
  multiline: z.boolean().optional(),
  /** The browser's own kind of field. DOM: the input's type, unless that is "text". */
  inputType: z.string().optional(),
  /** A check box, switch or radio button that is on now. */
  checked: z.boolean().optional(),
  /** Pressing it only opens a menu or a list. DOM: aria-haspopup of true, menu or listbox. */
  opensMenu: z.boolean().optional(),
  /** Where a link leads. DOM: href, resolved. */
  link: z.string().optional(),
  /** A plain element that handles clicks. DOM: an onclick handler or a pointer cursor. */
  clickable: z.boolean().optional(),
  /** The title and message of the enclosing dialog, without its buttons. DOM: dialog, or such a role. */
  dialog: z.string().optional(),
  /** It lies in a file chooser, and this program gets the file. */
  choosesFileFor: z.string().optional(),
  /** It goes past the browser's warning about a site's certificate, whose fault this names. */
  certificate: z.string().optional(),
  /** The tab that it lies on, in a program's own dialog. */
  tab: z.string().optional(),
  /**
   * The button that Enter would press: the dialog's default or the form's submit button, which names itself.
   * For a field outside both, the last button close beside or below it, such as a message box's Send.
   */
  submit: z.string().optional(),
  /** What the drop-down lists of the enclosing form show. */
  chosen: z.array(z.string()).optional(),
  /** The enclosing form or dialog: its own name or heading, and the names (never the contents) of its fields. */
  form: z
    .object({ name: z.string().optional(), fields: z.array(z.string()), password: z.boolean().optional() })
    .optional(),
});
export type Target = z.infer<typeof Target>;

/** What an action would do, as facts. The judge reads nothing else about it. */
export const Effect = z.discriminatedUnion('type', [
  /** Looking, waiting, and Deskhand's own bookkeeping. */
  z.object({ type: z.literal('none') }),
  z.object({
    type: z.literal('pointer'),
    gesture: z.enum(['click', 'press', 'release', 'drag', 'scroll', 'move']),
    button: z.enum(['left', 'middle', 'right']),
    count: z.int(),
    /** Keys held meanwhile, named as in a chord. */
    held: z.array(z.string()),
    target: Target,
    /** Where a drag ends. */
    dropTarget: Target.optional(),
  }),
  z.object({
    type: z.literal('keys'),
    /** Modifiers first, in the order ctrl, alt, shift, super; then X keysym names, letters in lower case. */
    chord: z.array(z.string()),
    repeat: z.int(),
    target: Target,
  }),
  z.object({
    type: z.literal('text'),
    text: z.string(),
    target: Target,
    /** A secret in it may show on the screen where pictures cannot cover it. */
    uncovered: z.boolean().optional(),
  }),
  /** Asks the window manager, as the buttons of a title bar do. The target is the whole window. */
  z.object({ type: z.literal('window'), verb: z.enum(['raise', 'maximize', 'close']), target: Target }),
  z.object({
    type: z.literal('command'),
    shell: z.enum(['bash', 'powershell']),
    command: z.string(),
    cwd: z.string(),
    /** It is to run with the screen and credential files, which a sandbox otherwise keeps from it. */
    desktop: z.boolean().optional(),
    /** It is one program with its arguments, and a sandbox's own menu offers that program for opening them. */
    inMenu: z.boolean().optional(),
  }),
  z.object({
    type: z.literal('file'),
    operation: z.enum(['read', 'create', 'edit', 'overwrite', 'undo']),
    path: z.string(),
    /** With every link resolved. */
    realPath: z.string(),
    /** The stored secrets that it writes where they were not before. */
    secrets: z.array(z.string()).optional(),
  }),
  /** Hands files to a page. Where the target has no file input, that takes a click on it. */
  z.object({
    type: z.literal('attach'),
    files: z.array(z.object({ path: z.string(), realPath: z.string() })),
    target: Target,
  }),
  /** Code that runs in a page. `nearSecrets`: the page holds a password or a stored secret. */
  z.object({
    type: z.literal('script'),
    source: z.string(),
    target: Target,
    nearSecrets: z.boolean().optional(),
  }),
  z.object({ type: z.literal('navigate'), url: z.string() }),
  z.object({
    type: z.literal('install'),
    /** A private desktop alone, or the whole computer. */
    place: z.enum(['desktop', 'system']),
    packages: z.array(z.string()),
    /** The files among them, which no signature vouches for. */
    unsigned: z.array(z.string()),
  }),
  z.object({
    type: z.literal('connector'),
    connector: z.string(),
    tool: z.string(),
    /** Stands for the tool's definition and its server. */
    version: z.string(),
    /** The server's own claim. */
    readOnly: z.boolean(),
    /** The arguments. */
    text: z.string(),
    /** Whatever in them could be a path on this computer, or a site. */
    paths: z.array(z.object({ path: z.string(), realPath: z.string(), isFolder: z.boolean() })),
    sites: z.array(z.string()),
    /** The arguments that are a web address and nothing else. */
    addresses: z.array(z.string()),
  }),
  /** Anything else. It cannot be judged, so it counts as risky. `text` holds whatever secrets are filled into. */
  z.object({ type: z.literal('other'), text: z.string() }),
]);
export type Effect = z.infer<typeof Effect>;
