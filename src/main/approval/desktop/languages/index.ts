import { arabic } from './arabic.ts';
import { chinese } from './chinese.ts';
import { english } from './english.ts';
import { french } from './french.ts';
import { german } from './german.ts';
import { japanese } from './japanese.ts';
import type { Language } from './language.ts';
import { spanish } from './spanish.ts';

/** All are tried on every name, since a page need not be in the desktop's language. */
export const LANGUAGES: readonly Language[] = [english, chinese, japanese, arabic, german, french, spanish];
