import type { Target } from '../../../shared/actions/effects.ts';
import type { Rule } from '../../../shared/actions/rules.ts';
import type { Finding, Outgoing } from '../../../shared/actions/verdicts.ts';
import { FORGERY_TOKEN, SECRET_PARAMETER } from '../desktop/addresses.ts';
import { quote } from '../desktop/judgement.ts';
import { findCardNumber, TOKEN } from '../desktop/sensitive.ts';
import { mentions } from '../desktop/vocabulary.ts';
import { isOnRuledSite, siteOf } from '../sites.ts';

/** A request or a WebSocket message that waits in the browser. One of `send` and `refuse` ends that. */
export interface HeldRequest {
  method: string;
  url: string;
  contentType?: string;
  /** Unset when the browser does not show it, as for a file. */
  body?: Uint8Array<ArrayBuffer>;
  /** The same for identical requests, body included. */
  key: string;
  /** What the browser's password and card fields are called, which may be anything. */
  secretNames: ReadonlySet<string>;
  /** Whether an identical one has been refused for good. */
  wasRefused(): boolean;
  /** Whether a page has had a click or a key since that time, by `performance.now()`. */
  followsInput(since: number): Promise<boolean>;
  /** Gives false when the page no longer waits for it. */
  send(): Promise<boolean>;
  refuse(options?: { forGood: boolean }): Promise<void>;
}

export interface Decider {
  /** Whether a read must wait too. `isPage` is true when it would replace a tab's or a frame's page. */
  doubtsRead(url: string, isPage: boolean): boolean;
  /** Whether a rule keeps the task from that site, whatever led there. */
  blocks(url: string): boolean;
  /** It never rejects. */
  decide(request: HeldRequest): Promise<void>;
}

export interface RequestSource {
  /** Whether the target lies in a page whose requests are held. */
  holds(target: Target): Promise<boolean>;
  /** It holds until another session takes the browser. */
  decideWith(decider: Decider): void;
}

export interface ReadRequest {
  outgoing: Outgoing;
  /** Why it must not simply be sent. The reviewer may settle it only if that is a doubt. */
  finding: Finding;
}

const HIDDEN = '[hidden]';
const PASSWORD = /pass(word|wd|wort|phrase)|pwd|^pass\d$/i;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]*-----|$)/gs;
/** A name and its value inside a text: JSON in a field or a socket's frame, a form sent as text, or an element. */
const PAIR = /"([\w-]+)"\s*:\s*("(?:\\.|[^"\\])*"|\d+)|(?:^|[&?])([\w-]+)=([^&\s]+)|<([\w-]+)>([^<]+)/g;
const DEEPEST = 8;

const asWeb = (url: string): string => url.replace(/^ws/, 'http');
export const siteOfRequest = (url: string): string => siteOf(asWeb(url)) ?? url;

export function ruleFor(url: string, rules: readonly Rule[], decision: Rule['decision']): Rule | undefined {
  return rules.find(
    (rule) =>
      rule.decision === decision && rule.match.type === 'site' && isOnRuledSite(asWeb(url), rule.match.site),
  );
}

type Field = [name: string, value: string | File];

function flatten(value: unknown, name: string, depth = 0): Field[] {
  if (typeof value !== 'object' || value === null || depth > DEEPEST)
    return [[name || 'body', typeof value === 'string' ? value : JSON.stringify(value)]];
  return Object.entries(value).flatMap(([key, each]) =>
    flatten(each, name ? `${name}.${key}` : key, depth + 1),
  );
}

async function fieldsIn(body: Uint8Array<ArrayBuffer>, contentType = ''): Promise<Field[]> {
  const text = new TextDecoder().decode(body);
  try {
    // Pages send JSON under any type, a form's included.
    return flatten(JSON.parse(text), '');
  } catch {
    const form = new Response(body, { headers: { 'content-type': contentType } }).formData();
    // A binary message often frames text, which is the part that can be read.
    return form.then(
      (data) => [...data],
      () => [['body', text.replace(/(?:[^\P{Cc}\n\t]|\uFFFD)+/gu, ' ').trim()]],
    );
  }
}

function isSecret(name: string, known: ReadonlySet<string>): boolean {
  const last = name.match(/[\w-]+/g)?.at(-1) ?? name;
  return (
    known.has(name) ||
    known.has(last) ||
    PASSWORD.test(name) ||
    SECRET_PARAMETER.test(last) ||
    FORGERY_TOKEN.test(last) ||
    mentions('secretFields', last) ||
    mentions('paymentFields', last)
  );
}

function withoutSecrets(text: string, known: ReadonlySet<string>): string {
  let rest = text
    .replace(PRIVATE_KEY, HIDDEN)
    .replace(new RegExp(`(?:${TOKEN.source})[\\w.-]*`, 'g'), HIDDEN)
    .replace(PAIR, (pair, ...groups: unknown[]) => {
      const [name = '', value = ''] = groups.filter((group) => typeof group === 'string');
      return isSecret(name, known) ? pair.slice(0, -value.length) + HIDDEN : pair;
    });
  let done = '';
  for (let card = findCardNumber(rest); card; card = findCardNumber(rest)) {
    done += rest.slice(0, card.start) + HIDDEN;
    rest = rest.slice(card.end);
  }
  return done + rest;
}

/** Headers, and so cookies, are left out. */
export async function readRequest(
  {
    method,
    url,
    contentType,
    body,
    secretNames,
  }: Pick<HeldRequest, 'method' | 'url' | 'contentType' | 'body' | 'secretNames'>,
  redact: (text: string) => string,
): Promise<ReadRequest> {
  const address = new URL(url);
  // A form sends each line's end as CR LF.
  const clean = (text: string): string => withoutSecrets(redact(text), secretNames).replaceAll('\r\n', '\n');
  const all: Field[] = [...address.searchParams, ...(body ? await fieldsIn(body, contentType) : [])];
  const fields = all.flatMap(([name, value]) => {
    const text = typeof value === 'string' ? value : value.name && `the file “${value.name}”`;
    return text ? { name: clean(name), value: isSecret(name, secretNames) ? HIDDEN : clean(text) } : [];
  });
  const site = quote(siteOfRequest(url));
  const attaches = !body || all.some(([, value]) => typeof value !== 'string' && value.name);
  return {
    outgoing: { method, url: clean(address.origin + address.pathname), fields },
    finding: attaches
      ? { risk: 'sends', reason: `It uploads a file, or data that cannot be shown, to ${site}.` }
      : {
          risk: 'unknown',
          reason: `The page wants to send this to ${site}, and Deskhand cannot tell what that does.`,
          doubt: 'request',
        },
  };
}

const MOST_FIELDS = 60;
const LONGEST_VALUE = 4000;

/** What a card has room for. It says how much is left out. */
export function abridged({ fields, ...rest }: Outgoing): Outgoing {
  const shown = fields.slice(0, MOST_FIELDS).map(({ name, value }) => {
    const more = value.length - LONGEST_VALUE;
    return {
      name: name.slice(0, 200),
      value: more > 0 ? `${value.slice(0, LONGEST_VALUE)}… (${more} more characters)` : value,
    };
  });
  const more = fields.length - shown.length;
  return { ...rest, fields: more > 0 ? [...shown, { name: '…', value: `${more} more fields` }] : shown };
}
