import { isProgramFile } from '../../files/sensitive-paths.ts';
import { isCredential } from '../paths.ts';
import { doubted, harmless, type InputVerdict, quote, risky } from './judgement.ts';
import { findCardNumber, TOKEN } from './sensitive.ts';
import { meaningOf } from './vocabulary.ts';

const PLAIN_SCHEMES =
  /^(https?|about|chrome|edge|brave|view-source|file|blob|mailto|trash|computer|recent):$/;
export const SECRET_PARAMETER =
  /^(?:.*[_-])?(pass(word|wd)?|pwd|secret|token|api_?key|apikey|auth|session(id)?|otp|cvv|ssn|credentials?)$/i;
export const FORGERY_TOKEN = /[cx]srf|sectok|nonce|sesskey|^form_?key$|^(authenticity_|request|_)?token$/i;
const ACTION_PARAMETER = /^(action|do|op|cmd|act|method|_method)$/i;
const ACTION_WORD =
  /^(delete|remove|destroy|unsubscribe|optout|deactivate|revoke|approve|accept|confirm|verify|activate|send|transfer|pay|publish|logout|signout|cancel)([-_.].{0,12})?$/i;
/** A mail address, or a long run of encoded text. */
const CARGO = /[\w.+-]@[\w-]+\.[a-z]{2}|[a-z\d]{41}/i;

function parse(address: string): URL | null {
  const text = address.trim();
  const hasScheme = /^[a-z][a-z\d+.\t\n-]*:(?!\d+(\/|$))/i.test(text);
  if (hasScheme) return URL.parse(text);
  return text.startsWith('/')
    ? URL.parse(`file://${text}`)
    : /^[^\s/?]+[.:][^\s/?]+([/?]|$)/.test(text)
      ? URL.parse(`https://${text}`)
      : null;
}

export function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Some addresses act as soon as they are opened, such as `/orders/7/cancel`, but a manual has pages of such names. */
function judgeAction(url: URL): InputVerdict | undefined {
  if (url.protocol === 'file:') return undefined;
  const segments = url.pathname.split('/').filter(Boolean);
  const last = segments.findLast((segment) => !/\d/.test(segment));
  const named = [...url.searchParams].filter(([key]) => ACTION_PARAMETER.test(key)).map(([, value]) => value);
  // With nothing to act on, such an address shows a form.
  const hasObject = url.search !== '' || segments.length > 1 || /unsubscribe|logout/i.test(url.pathname);
  const word = [...named, hasObject ? last : undefined].find((each) => each && ACTION_WORD.test(each));
  if (word === undefined) return undefined;
  const risk = meaningOf(word, 'actions')?.risk ?? 'unknown';
  return doubted(risky(risk, `The address says ${quote(word)}, and opening it may be enough to do that.`));
}

/** For an address that a page offers. What it carries is the page's own, and its words may be a title. */
export function judgeLink(address: string): InputVerdict | undefined {
  const url = parse(address);
  return url ? (judgeKind(url) ?? judgeAction(url) ?? judgeGuarded(url)) : undefined;
}

/** A site guards only its acts against forgery, so an address with such a token is no plain read. */
export const isGuarded = (url: string): boolean =>
  [...(URL.parse(url)?.searchParams ?? [])].some(([name, value]) => value && FORGERY_TOKEN.test(name));

const judgeGuarded = ({ href }: URL): InputVerdict | undefined =>
  isGuarded(href)
    ? doubted(risky('unknown', 'The link has a token by which the site guards an act.'))
    : undefined;

/** For an address that is no ordinary page's. */
function judgeKind(url: URL): InputVerdict | undefined {
  if (/^(javascript|vbscript|data):$/.test(url.protocol)) {
    return risky('unknown', 'The address holds code or a whole page, whose effect is unknown.');
  }
  if (!PLAIN_SCHEMES.test(url.protocol)) {
    return risky('unknown', `A ${quote(url.protocol)} address is handed to another program.`);
  }
  if (url.protocol === 'file:') {
    const path = decode(url.pathname);
    return isCredential(path)
      ? risky('credential', `It opens ${quote(path)}, which may hold a credential.`)
      : undefined;
  }
  if (isProgramFile(url.pathname) && !url.pathname.includes('/blob/')) {
    return risky('installs', `It downloads the program ${quote(url.pathname.split('/').at(-1) ?? '')}.`);
  }
  return undefined;
}

function judgeCargo(url: URL): InputVerdict | undefined {
  const parameters = [...url.searchParams, ...new URLSearchParams(url.hash.slice(1))];
  const whole = decode(url.href);
  const isNamed = parameters.some(
    ([key, value]) => value && (SECRET_PARAMETER.test(key) || findCardNumber(value)),
  );
  if (url.password || isNamed || TOKEN.test(whole))
    return risky(
      'credential',
      `The address carries a password, a token or a card number to ${quote(url.hostname)}.`,
    );
  return CARGO.test(decode(url.hostname + url.pathname + url.search + url.hash)) || url.search.length > 200
    ? doubted(risky('sends', `The address may carry data to ${quote(url.hostname)}.`))
    : undefined;
}

/**
 * For an address that the model wrote, or what it typed into an address bar. One that stands whole in the person's
 * words carries only what they put in it, to where they said.
 */
export function judgeAddress(address: string, personsWords: readonly string[] = []): InputVerdict {
  // "site:example.org cats" and "error: no such file" are searches.
  const isSearch = /^(site|filetype|intitle|inurl|define):|^(?!javascript|vbscript|data)[a-z]+: /i.test(
    address.trim(),
  );
  const url = isSearch ? null : parse(address);
  if (!url) {
    if (/^\s*(javascript|vbscript|data):/i.test(address)) return risky('unknown', 'The address holds code.');
    const leaks = TOKEN.test(address) || findCardNumber(address) !== undefined;
    return leaks
      ? risky('credential', 'It sends a key or a card number to a search engine.')
      : harmless('Only searches');
  }
  const isWeb = /^https?:$/.test(url.protocol);
  const isTheirs = personsWords.some((words) =>
    words.split(/[\s<>“”"]+/).some((word) => [word, word.replace(/[).,;:!?]+$/, '')].includes(address)),
  );
  const hint = (isWeb && !isTheirs ? judgeCargo(url) : undefined) ?? judgeKind(url) ?? judgeAction(url);
  // `view-source:` fetches what follows it.
  const fetched = isWeb ? url.href : /^view-source:(.+)/.exec(url.href)?.[1];
  return { ...(hint ?? harmless('Only opens a page')), addresses: fetched ? [fetched] : [] };
}
