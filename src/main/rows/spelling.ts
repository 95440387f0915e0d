// A spreadsheet writes dates and amounts in its own way, and a site may take “412,50” for 41250.
// Only the spelling in the recording is known to work, so cells are put into that.

/** Gives a cell in the example's spelling, or null where that would be a guess. */
export type Respell = (cell: string) => string | null;

/** An East Asian keyboard types digits and their marks at full width. */
const narrow = (text: string): string => text.replace(/[，-９]/g, (sign) => sign.normalize('NFKC'));

/** `cells` is the whole column, since one cell can show how another is meant. */
export function respeller(example: string, cells: readonly string[]): Respell {
  const narrowed = cells.map(narrow);
  const respell = dates(example, narrowed) ?? amounts(example, narrowed);
  return respell ? (cell) => respell(narrow(cell)) : (cell) => cell;
}

type Order = 'ymd' | 'dmy' | 'mdy';

const NUMERIC_DATE = /^(\d{4}|\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?:[ T]00:00(?::00)?)?$/;
const MONTHS = 'january february march april may june july august september october november december';

function numericDate(text: string) {
  const [, a, mark, b = '', c = ''] = NUMERIC_DATE.exec(text) ?? [];
  if (!a || (a.length < 4 && c.length < 2)) return undefined;
  const shown: Order | undefined = a.length === 4 ? 'ymd' : +a > 12 ? 'dmy' : +b > 12 ? 'mdy' : undefined;
  const shape = `${mark}${a.length === 4}${c.length === 4}`;
  return { parts: [a, b, c], mark, shape, order: shown ?? (mark === '.' ? 'dmy' : undefined) };
}

/** Such as “5 Jan 2026”, “05-Jan-26” or “January 5th, 2026”, as its day, month and year. */
function wordedDate(text: string): string[] | undefined {
  const match = /^(?:(\d\d?)\w{0,2}[ .-]+([a-z]{3,9})|([a-z]{3,9})\.? (\d\d?)\w{0,2})[ ,.-]+(\d{4}|\d\d)$/i;
  const [, day, after, before, dayAfter, year = ''] = match.exec(text) ?? [];
  const word = (after ?? before)?.toLowerCase();
  const month = word ? MONTHS.split(' ').findIndex((name) => name.startsWith(word)) + 1 : 0;
  return month > 0 ? [day ?? dayAfter ?? '', String(month), year] : undefined;
}

function exists(parts: readonly string[], order: Order): boolean {
  const [year = 0, month = 0, day = 0] = [...'ymd'].map((unit) => Number(parts[order.indexOf(unit)]));
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
}

function dates(example: string, cells: readonly string[]): Respell | undefined {
  const wanted = numericDate(example);
  if (!wanted || !example.match(/\d{4}|\/|^\d\d\.\d\d\.\d\d$/)) return undefined;
  const orders = new Set(cells.flatMap((cell) => numericDate(cell)?.order ?? []));
  orders.delete('ymd');
  const [usual] = orders.size === 1 ? orders : [];
  const padded = wanted.parts.every((part) => part.length > 1);
  return (cell) => {
    const found = numericDate(cell);
    const parts = found?.parts ?? wordedDate(cell);
    if (!parts) return /^\d{5}$/.test(cell) ? null : cell;
    const order = found ? (found.order ?? usual) : 'dmy';
    const agrees = orders.size < 2 && (!order || !wanted.order || order === wanted.order);
    if (!exists(parts, order ?? 'dmy')) return null;
    if (found?.shape === wanted.shape && agrees)
      return parts.map((part) => part.padStart(padded ? 2 : 1, '0')).join(wanted.mark);
    const year = order && parts[order.indexOf('y')];
    if (!year || !wanted.order) return null;
    const spelled = [...wanted.order].map((unit, index) => {
      const part = parts[order.indexOf(unit)] ?? '';
      if (unit !== 'y') return String(Number(part)).padStart(padded ? 2 : 1, '0');
      return wanted.parts[index]?.length === 4 ? part : part.slice(-2);
    });
    // Nothing tells the century of a year that has two digits.
    return year.length < 4 && wanted.parts.some((part) => part.length === 4)
      ? null
      : spelled.join(wanted.mark);
  };
}

const CURRENCY = `(\\p{Sc}|${Intl.supportedValuesOf('currency').join('|')})?`;
const AMOUNT = new RegExp(
  String.raw`^([-−(]?)\s*${CURRENCY}\s*([-−]?)(\d(?:[\d.,'’\s]*\d)?)\s*${CURRENCY}(?:\)|(-))?$`,
  'u',
);

/** `mark` is the decimal mark that the digits alone prove. */
function amount(text: string) {
  const [, before, sign = '', inner, digits, signAfter = '', after] = AMOUNT.exec(text) ?? [];
  if (!digits) return undefined;
  const readings = ['.', ','].flatMap((mark) => {
    const [whole = '', fraction, more] = digits.split(mark);
    const grouped = /^(\d+|[1-9]\d{0,2}(\D\d{2,3})*\D\d{3})$/.test(whole);
    if (more !== undefined || !grouped || /\D/.test(fraction ?? '')) return [];
    return { mark, parts: [whole.replace(/\D/g, ''), ...(fraction ? [fraction] : [])] };
  });
  const mark = readings.length === 1 ? readings[0]?.mark : undefined;
  return { negative: Boolean(before || inner || after), currency: sign + signAfter, digits, readings, mark };
}

function amounts(example: string, cells: readonly string[]): Respell | undefined {
  const wanted = /^-?[\d.,]+[.,]\d\d?$/.test(example) && amount(example)?.mark;
  if (!wanted) return undefined;
  const all = cells.flatMap((cell) => amount(cell) ?? []);
  const marks = new Set(all.flatMap(({ mark }) => mark ?? []));
  const [usual] = marks.size === 1 ? marks : [];
  const currencies = new Set(all.map(({ currency }) => currency).filter(Boolean));
  return (cell) => {
    const found = amount(cell);
    if (!found || found.readings.length === 0) return cell;
    const unmarked = !/[.,]/.test(found.digits);
    const mark = found.mark ?? (unmarked ? wanted : usual);
    const reading = found.readings.find((each) => each.mark === mark);
    if (!reading || (found.currency && currencies.size > 1)) return null;
    return (found.negative ? '-' : '') + reading.parts.join(wanted);
  };
}
