import { posix } from 'node:path';
import type { Finding, Risk, Span } from '../../../shared/actions/verdicts.ts';
import { INSIDE } from '../../sandbox/sandbox.ts';
import { isInside } from '../../util/paths.ts';
import { type Access, ANY, fits, judgePlace, type Surroundings, touchesDeskhand } from '../paths.ts';
import { type Arg, DEEP, isHidden, quoted, type Scope } from './call.ts';
import { locate } from './places.ts';

/** A finding, with what a rule would have to match to allow it. */
export interface Charge {
  finding: Finding;
  /** The words of the command at fault, after those of its wrappers. Empty when no rule can allow it. */
  owners: string[][];
  /** Only a rule that spells out every word allows it. */
  exactly?: boolean;
}

export interface UsedPath {
  path: string;
  /** All that is in it is read, moved or lost too. */
  whole: boolean;
}

export class TooComplex extends Error {}

const HELD: Risk[] = ['unknown', 'overwrites'];
const OWN_FOLDER = posix.dirname(INSIDE.setup);
const MAX_STEPS = 20_000;
const MAX_PATHS = 1_000;
const MAX_PATH_LENGTH = 4_096;

const HIDDEN_PATH: Record<Access, [Risk, string]> = {
  read: ['unknown', 'reads'],
  search: ['unknown', 'reads'],
  create: ['unknown', 'makes'],
  change: ['overwrites', 'changes'],
  overwrite: ['overwrites', 'writes to'],
  move: ['overwrites', 'moves'],
  delete: ['deletes', 'deletes'],
  permit: ['account', 'changes who may use'],
};

/** Collects what is learned about one command. */
export class Report {
  readonly surroundings: Surroundings;
  /** It is to run without the screen, the browsers' profiles and credential files. */
  readonly confined: boolean;
  readonly charges: Charge[] = [];
  readonly parts: string[][] = [];
  readonly used: UsedPath[] = [];
  readonly fetched: string[] = [];
  /** False when it was too large to go through. */
  complete = true;
  reachesDeskhand = false;
  /** Something would have asked, had it not been in the sandbox. */
  contained = false;
  /** Some of it is code, or a name, that shows only when it runs. */
  unread = false;
  /** It may contact a site that it does not name. */
  roams = false;
  /** A program in it runs what it finds in the folder, as git does its hooks. */
  loadsCode = false;
  /** It uses a variable that an earlier command set. */
  usesState = false;
  /** It opens a window, or looks at or acts on the screen. */
  needsDesktop = false;
  /** Its program is one of the desktop's menu, which opens a window. */
  inMenu = false;
  fetches = false;
  writes = false;
  #steps = 0;
  #paths = 0;

  constructor(surroundings: Surroundings, confined: boolean) {
    this.confined = confined;
    this.surroundings = surroundings;
  }

  spend(steps = 1): void {
    this.#steps += steps;
    if (this.#steps > MAX_STEPS) throw new TooComplex();
  }

  ask(risk: Risk, reason: string, scope: Scope, span: Span, owners: string[][] = []): void {
    this.unread ||= risk === 'unknown';
    this.roams ||= ['unknown', 'sends', 'publishes', 'installs'].includes(risk);
    if (this.#matters(risk, scope)) this.charges.push({ finding: { risk, reason, span }, owners });
    else this.contained = true;
  }

  touch(access: Access, { text, span }: Arg, cwd: string, owners: string[][] = []): void {
    if (++this.#paths > MAX_PATHS || text.length > MAX_PATH_LENGTH) throw new TooComplex();
    if (text === '') return;
    if (/^\/dev\/(tcp|udp)\//.test(text)) {
      this.ask('sends', `It opens a connection to ${quoted(text)}.`, 'network', span, owners);
      return;
    }
    const reads = access === 'read' || access === 'search';
    if (reads && text.endsWith(`/${DEEP}`)) {
      this.touch('search', { text: `${posix.dirname(text)}/`, span }, cwd, owners);
      return;
    }
    const place = locate(text, cwd, this.surroundings);
    const whole =
      access !== 'read' && access !== 'create' && place.exists !== false && place.isFolder !== false;
    this.used.push({ path: place.path, whole }, { path: place.realPath, whole });
    this.notice(place.realPath, '');
    this.reachesDeskhand ||= [place.path, place.realPath].some((path) =>
      touchesDeskhand(path, this.surroundings),
    );
    const { dataFolder, reach } = this.surroundings;
    if ((access === 'delete' || access === 'move') && !reach.sandboxed && !reach.remote) {
      this.reachesDeskhand ||= isInside(dataFolder, place.realPath);
    }
    this.writes ||= !reads && !place.path.startsWith('/dev/');
    const finding = judgePlace(access, place, this.surroundings);
    const unnamed = text.includes(ANY) || (access === 'search' && whole);
    if (
      reads &&
      !finding &&
      reach.confines &&
      !this.confined &&
      (unnamed || isInside(place.realPath, OWN_FOLDER))
    ) {
      // A link among them may lead to the display's cookie or a browser's profile.
      const reason = `It reads ${quoted(text)} with the screen and the browsers’ logins in its reach.`;
      this.ask('credential', reason, 'always', span, owners);
    }
    if (isHidden(text) && finding?.risk !== 'credential') {
      const [risk, verb] = HIDDEN_PATH[access];
      const scope = access === 'delete' ? 'files' : 'anything';
      this.ask(risk, `It ${verb} files whose names are known only when it runs.`, scope, span, owners);
    } else if (finding) {
      this.charges.push({ finding: { ...finding, span }, owners, exactly: finding.risk === 'credential' });
    }
  }

  /** Looks for Deskhand's own things in any word, also inside an option or another language's code. */
  notice(text: string, cwd: string): void {
    const { reach } = this.surroundings;
    this.spend(text.length >> 8);
    const pieces = text.split(/[\s"'`=(),;:<>|@]+/).map((piece) => piece.replace(/^~(?=\/)/, reach.home));
    for (const piece of new Set([text, ...pieces])) {
      if (!piece || (!piece.startsWith('/') && !cwd)) continue;
      const path = posix.resolve(cwd || '/', piece);
      const [, top, process = '', ...rest] = path.split('/');
      // Any other process may be Deskhand, whose environment can hold the API key.
      const spies =
        top === 'proc' &&
        process !== 'self' &&
        ['environ', 'mem'].some((name) => fits(rest.at(-1) ?? '', name));
      // A wildcard in a word that is not opened, as in `du -s *`, names nothing in particular.
      const named = path.replaceAll(ANY, '*');
      if (piece === text || piece.includes('/')) this.used.push({ path: named, whole: false });
      this.reachesDeskhand ||=
        touchesDeskhand(named, this.surroundings) || (spies && !reach.sandboxed && !reach.remote);
    }
  }

  #matters(risk: Risk, scope: Scope): boolean {
    const { reach, ownWorkFolder } = this.surroundings;
    const network = reach.network !== 'off';
    // Its connections are held, so only what is known to go outside is worth asking about beforehand.
    const anything = !(this.confined && ownWorkFolder && (!network || HELD.includes(risk)));
    const inReach = { session: false, files: !ownWorkFolder, network, anything, always: true };
    return !reach.sandboxed || inReach[scope];
  }
}
