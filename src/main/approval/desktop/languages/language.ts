import type { Risk } from '../../../../shared/actions/verdicts.ts';

/**
 * Phrases separated by commas, spelt naturally: case, accents and punctuation do not matter.
 * `*` stands for the rest of a word and `…` for up to three words; `a/b` is either word.
 * `^` ties a phrase to the start of the text and `$` to its end.
 */
export type Phrases = string;

export interface Language {
  /** In a control's name or a dialog's text, these say what happens. */
  actions: Record<Risk, Phrases>;
  /** Actions on a button only. As a link, "Sign up" just leads to a form. */
  buttonActions: Partial<Record<Risk, Phrases>>;
  /** How a dialog announces a loss, a payment or something final. The reviewer reads the rest of its prose. */
  warnings: Partial<Record<Risk, Phrases>>;
  /** Harmless phrases that hold an action's word. */
  lookAlikes: Phrases;
  /** After a word for sending, paying or installing, these make it a subject: "Purchase history". */
  topics?: Phrases;
  /** The same, in a language that puts them first. */
  topicsBefore?: Phrases;
  /** Before an action's word, these refuse it. */
  negations?: Phrases;
  /** The same, in a language that puts them last. */
  negationsAfter?: Phrases;
  /** Buttons that back out. */
  dismiss: Phrases;
  /** Buttons that only look, choose or move about, also in a form or in a dialog that warns. */
  neutral: Phrases;
  save: Phrases;
  /** Saving that leaves the original alone. */
  savesElsewhere: Phrases;
  /** Leaving without saving. */
  discard: Phrases;
  /** The title of a document that has no file yet. */
  untitled: Phrases;
  /** What an editor's Undo does not bring back. */
  files: Phrases;
  trash: Phrases;
  /** The title of the dialog in which a browser picks a file for a page. */
  picksFile: Phrases;
  /** Names of fields. */
  secretFields: Phrases;
  paymentFields: Phrases;
  searchFields: Phrases;
  messageFields: Phrases;
  bodyFields: Phrases;
}
