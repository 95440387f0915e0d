import { SHORTEST_NEEDLE } from './string-search.ts';

const OLDER_ENCODINGS = ['cp1250', 'cp1251', 'cp1252', 'cp1254', 'cp1257'];
/** A piece of base64 shorter than this turns up by chance. */
const SHORTEST_FRAGMENT = 8;

const SHORTEST_LINE = 32;
/** An address or a JWT is none, since it starts as many others do. */
const TOKEN = /^[\w+/=-]{32,500}$/;
/** Longer than a vendor's prefix, and than what a line of an Ed25519 key shares with its public key. */
const SHORTEST_START = 24;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being looked for
export const CONTROLS = /[\x00-\x08\x0b\x0e-\x1f\x7f]/g;

const hexOf = (character: string, digits: number): string =>
  character.charCodeAt(0).toString(16).padStart(digits, '0');
const wrap = (text: string, width: number): string =>
  text.replace(new RegExp(`.{${width}}(?=.)`, 'g'), '$&\n');

function urlForms(value: string): string[] {
  const component = encodeURIComponent(value);
  const strict = component.replace(/[!'()*]/g, (character) => `%${hexOf(character, 2).toUpperCase()}`);
  const form = new URLSearchParams({ v: value }).toString().slice('v='.length);
  const forms = [component, strict, form, encodeURI(value), strict.replaceAll('%2F', '/')];
  return [...forms, strict.replaceAll('%20', '+')].flatMap((each) => [
    each,
    each.replace(/%../g, (code) => code.toLowerCase()),
  ]);
}

function quotedForms(value: string): string[] {
  const json = JSON.stringify(value).slice(1, -1);
  const ascii = json.replace(/[^ -~]/g, (character) => `\\u${hexOf(character, 4)}`);
  const markup = value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const attribute = markup.replaceAll('"', '&quot;');
  return [
    json,
    ascii,
    ascii.replaceAll('/', '\\/'),
    markup,
    attribute,
    ...['&#39;', '&#x27;'].map((apostrophe) => attribute.replaceAll("'", apostrophe)),
    // As bash prints it: `set -x`, `declare -p` and `printf %q`.
    value.replaceAll("'", "'\\''"),
    value.replace(/["$`\\]/g, '\\$&'),
    value.replace(/[ !"$&'()*,;<>?[\\\]^`{|}]/g, '\\$&'),
    value.replace(/\r?\n/g, '\r\n'),
  ];
}

/** Inside longer data, such as `user:password`, the value can start at any of three offsets. */
function base64Forms(bytes: Buffer): string[] {
  const whole = [bytes, Buffer.concat([bytes, Buffer.from('\n')])].map((each) => each.toString('base64'));
  const fragments = [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString('base64')
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
  const plain = [...whole, ...fragments.filter(({ length }) => length >= SHORTEST_FRAGMENT)];
  return [
    ...plain,
    ...plain.map((each) => each.replaceAll('+', '-').replaceAll('/', '_')),
    bytes.toString('base64url'),
    ...whole.flatMap((each) => [wrap(each, 76), wrap(each, 64)]),
  ];
}

function hexForms(bytes: Buffer): string[] {
  const hex = bytes.toString('hex');
  return [hex, wrap(hex, 60), hex.replace(/..(?=.)/g, '$& ')].flatMap((each) => [each, each.toUpperCase()]);
}

/** UTF-16 that was read as UTF-8, as a command's output is, and then had its control characters marked. */
function wideForms(value: string): string[] {
  const little = Buffer.from(value, 'utf16le');
  return (
    [little.toString(), Buffer.from(little).swap16().toString()]
      .flatMap((each) => [each, each.replace(CONTROLS, '\ufffd')])
      // The bytes at either end may join those beside them.
      .map((each) => each.replace(/^[\0\ufffd]+|[\0\ufffd]+$/g, ''))
      .flatMap((each) => [each, each.replaceAll('\0', '^@')])
  );
}

/** Text in an older encoding that was read as UTF-8. What is left of a value with few plain letters tells nothing. */
function misreadForms(value: string): string[] {
  const plain = value.replace(/\P{ASCII}/gu, '');
  if (plain === value || plain.length < SHORTEST_NEEDLE) return [];
  const everyByte = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  return OLDER_ENCODINGS.map((encoding) => {
    const letters = new TextDecoder(encoding).decode(everyByte);
    return Buffer.from([...value].map((letter) => letters.indexOf(letter))).toString();
  });
}

/** What `cut`, `head -c` or a narrow column leaves of a token, or of a line of a key. */
function starts(line: string): string[] {
  if (!TOKEN.test(line)) return [];
  return Array.from({ length: line.length - SHORTEST_START }, (_, more) =>
    line.slice(0, SHORTEST_START + more),
  );
}

/** A value, and the ways in which programs commonly write it out. */
export function encodingsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  // `$(…)` and most forms drop the white space round a value.
  const trimmed = value.trim().length >= SHORTEST_FRAGMENT ? [value.trim()] : [];
  const forms = [...urlForms(value), ...quotedForms(value), ...base64Forms(bytes), ...hexForms(bytes)];
  // A wrapped form may be numbered or indented, and a key in JSON may be printed with real line breaks.
  const lines = [value, ...forms].flatMap((form) => form.split(/\r?\n|\\n/));
  const long = lines.filter(({ length }) => length >= SHORTEST_LINE);
  // The start of a path is a folder that much else is in.
  const cut = value.startsWith('/') ? [] : value.split(/\r?\n|\\n/).flatMap(starts);
  return [
    ...new Set([value, ...trimmed, ...forms, ...wideForms(value), ...misreadForms(value), ...long, ...cut]),
  ];
}
