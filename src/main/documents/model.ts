import type { Size } from '../../shared/geometry.ts';
import type { Span } from '../secrets/redactor.ts';

export interface DocumentFile {
  bytes: Uint8Array;
  /** A path or an address, for messages. The content decides how it is read. */
  name: string;
}

/** Counted from 1. A `last` past the end means the end. */
export type PartRange = readonly [first: number, last: number];

/** A page, a slide, a sheet, or a stretch of one that is too long to give at once. */
export interface Part {
  /** Such as `Page 3` or `Sheet “Sales”, rows 1-310`. */
  title: string;
  text: string;
  /** A PDF's page whose content is a picture, so that its text, if any, may be incomplete. */
  scanned?: boolean;
}

export interface DocumentText {
  kind: 'PDF' | 'text document' | 'spreadsheet' | 'presentation' | 'drawing';
  /** What a range counts. It is `part` where a page or sheet had to be split, or the file records no pages. */
  unit: 'page' | 'slide' | 'sheet' | 'part';
  count: number;
  /** From the first that was asked for. They end early where the next would pass `maxLength`. */
  parts: (Part & { number: number })[];
  /** For a spreadsheet, where each sheet starts. */
  contents: { title: string; number: number }[];
}

export interface TextRequest {
  range: PartRange;
  /** In characters. The first part is given whole, even if it is longer. */
  maxLength: number;
}

export interface Cell {
  /** As the sheet shows it, except that dates and times are in ISO form. */
  text: string;
  /** A number is the stored one, before any rounding. A date is its text. */
  value: string | number | boolean;
  type: 'text' | 'number' | 'date' | 'boolean' | 'error' | 'uncalculated';
  formula?: string;
}

export interface Row {
  /** As in the program, from 1. Empty rows are left out. */
  number: number;
  /** From column A to the last cell that holds something. */
  cells: (Cell | null)[];
  hidden: boolean;
}

export interface Sheet {
  name: string;
  hidden: boolean;
  rows: Row[];
}

export interface PagePicture extends Size {
  png: Uint8Array;
}

/** Where secrets stand in a page's text. */
export type FindSecrets = (text: string) => Span[] | Promise<Span[]>;
