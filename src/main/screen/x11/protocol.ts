import type { EventEmitter } from 'node:events';

/** Returning true tells the x11 package that the error was handled. */
export type Callback<T> = (error: Error | null | undefined, reply: T) => boolean;

interface Visual {
  red_mask: number;
  green_mask: number;
  blue_mask: number;
}

export interface ScreenSetup {
  root: number;
  root_depth: number;
  root_visual: number;
  /** As they were when the connection opened. */
  pixel_width: number;
  pixel_height: number;
  depths: Record<number, Record<number, Visual>>;
}

export interface Setup {
  screen: ScreenSetup[];
  /** The bits of an id that a client chooses; the others tell the clients apart. */
  resource_mask: number;
  resource_base: number;
  min_keycode: number;
  max_keycode: number;
  /** 0 when the least significant byte of a pixel comes first. */
  image_byte_order: number;
  format: Record<number, { bits_per_pixel: number }>;
}

export interface Property {
  type: number;
  format: number;
  bytesAfter: number;
  data: Buffer;
}

interface WindowValues {
  eventMask?: number;
  overrideRedirect?: number;
  backgroundPixel?: number;
}

/** Core requests, as functions from their arguments to their reply. Other modules may merge more in. */
export interface Requests {
  ChangeKeyboardMapping(first: number, symbolsPerKey: number, symbols: number[]): void;
  ChangeProperty(
    mode: number,
    window: number,
    name: number,
    type: number,
    format: 8 | 16 | 32,
    data: Buffer | number[],
  ): void;
  ChangeWindowAttributes(window: number, values: WindowValues): void;
  ConfigureWindow(window: number, values: { stackMode: number }): void;
  CreateWindow(
    id: number,
    parent: number,
    x: number,
    y: number,
    width: number,
    height: number,
    border: number,
    depth: number,
    windowClass: number,
    visual: number,
    values: WindowValues,
  ): void;
  DeleteProperty(window: number, name: number): void;
  GetAtomName(atom: number): string;
  GetGeometry(drawable: number): { xPos: number; yPos: number; width: number; height: number; depth: number };
  GetImage(
    format: number,
    drawable: number,
    x: number,
    y: number,
    width: number,
    height: number,
    planes: number,
  ): { depth: number; data: Buffer };
  GetInputFocus(): { focus: number };
  GetKeyboardMapping(first: number, count: number): number[][];
  GetModifierMapping(): number[][];
  GetPointerMapping(): number[];
  GetProperty(
    remove: 0 | 1,
    window: number,
    name: number,
    type: number,
    offset: number,
    words: number,
  ): Property;
  GetSelectionOwner(selection: number): number;
  GetWindowAttributes(window: number): { klass: number; mapState: number; overrideRedirect: number };
  GrabKeyboard(
    window: number,
    ownerEvents: 0 | 1,
    time: number,
    pointerMode: number,
    keyboardMode: number,
  ): number;
  GrabServer(): void;
  InternAtom(onlyIfExists: boolean, name: string): number;
  MapWindow(window: number): void;
  QueryExtension(name: string): { present: number; majorOpcode: number };
  QueryKeymap(): Buffer;
  QueryPointer(window: number): {
    sameScreen: number;
    child: number;
    rootX: number;
    rootY: number;
    keyMask: number;
  };
  QueryTree(window: number): { root: number; parent: number; children: number[] };
  SendClientMessage(to: number, about: number, type: number, format: 32, data: number[], mask: number): void;
  SetInputFocus(window: number, revertTo: number): void;
  SetSelectionOwner(owner: number, selection: number, time: number): void;
  TranslateCoordinates(
    from: number,
    to: number,
    x: number,
    y: number,
  ): { child: number; destX: number; destY: number };
  UngrabKeyboard(time: number): void;
  UngrabServer(): void;
  /** With no source window, the four numbers after the destination are unused. */
  WarpPointer(from: 0, to: number, ...place: [0, 0, 0, 0, x: number, y: number]): void;
}

export interface XTest {
  /** The types are those of the core events: 2 and 3 for a key, 4 and 5 for a button, 6 for a move. */
  FakeInput(type: number, detail: number, delay: number, root: number, x: number, y: number): void;
}

export interface Damage {
  ReportLevel: { RawRectangles: number; DeltaRectangles: number; BoundingBox: number; NonEmpty: number };
  Create(id: number, drawable: number, level: number): void;
  Destroy(id: number): void;
  Subtract(id: number, repair: number, parts: number): void;
}

export interface Xkb {
  majorOpcode: number;
  UseCoreKbd: number;
  GetState(device: number, done: Callback<{ lockedMods: number; lockedGroup: number }>): void;
  LatchLockState(
    device: number,
    affectLocks: number,
    locks: number,
    lockGroup: boolean,
    group: number,
    affectLatches: number,
    latches: number,
    latchGroup: boolean,
    groupLatch: number,
  ): void;
}

interface Randr {
  majorOpcode: number;
  major_version: number;
  minor_version: number;
  SelectInput(window: number, mask: number): void;
}

/** By the x11 package's names for them. Other modules may merge more in. */
export interface Extensions {
  damage: Damage;
  randr: Randr;
  xkb: Xkb;
  xtest: XTest;
}

/** Which fields are set depends on the name. */
export interface XEvent {
  name?: string;
  type: number;
  wid?: number;
  /** ConfigureNotify: the window that changed. */
  wid1?: number;
  /** ClientMessage */
  message_type?: number;
  data?: number[];
  /** DamageNotify */
  damage?: number;
  area?: { x: number; y: number; w: number; h: number };
  rawData: Buffer;
}

export interface Client extends EventEmitter {
  screenNum: string | number;
  atoms: Record<string, number>;
  atom_names: Record<number, string>;
  seq_num: number;
  replies: Record<number, unknown>;
  pack_stream: { put(packet: Buffer): void; submit(expectsReply: boolean): void };
  AllocID(): number;
  ReleaseID(id: number): void;
  require<Name extends keyof Extensions>(name: Name, done: Callback<Extensions[Name]>): void;
}

export const EVENT_MASK = {
  structure: 0x2_0000,
  substructure: 0x8_0000,
  redirect: 0x10_0000,
  property: 0x40_0000,
};
export const ATOM = { atom: 4, cardinal: 6, string: 31, window: 33 };
export const VIEWABLE = 2;
export const INPUT_OUTPUT = 1;
export const Z_PIXMAP = 2;
export const ALL_PLANES = 0xffff_ffff;
