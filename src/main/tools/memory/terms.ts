import { fold } from '../../../shared/folding.ts';

/** Words that say nothing of what a text is about. Rarity alone cannot tell them among a handful of memories. */
const COMMON = new Set(
  fold(`
    a about after all also an and any are as at be been before but by can could did do does for from had has have he her
    his how i if in into is it its me my no not of on or our please she should so than that the their them then there
    these they this those to up us was we were what when where which who why will with would you your person user
    au aux avec ce dans de des du en est et je la le les ma mes mon ne pas pour que qui sur un une
    auf das dem den der die ein eine für ich im ist mein meine mit nicht und von zu
    al con del el es las lo los mi para por se una y
    في من إلى على عن مع هذا هذه ذلك التي الذي أن أو ثم ما لا هل هو هي كل كان قبل بعد عند لي أنا فضلك
    的 了 是 在 和 与 我 你 他 她 它 们 我们 我的 你的 他的 这 那 这个 那个 一个 一下 一 个 把 被 请 帮 给 到 从 有 要 用 不
    也 都 就 为 对 上 下 里 中 吗 呢 吧 什么 怎么 可以 用户 私 ユーザー
  `).split(/\s+/),
);

const WORDS = new Intl.Segmenter('en', { granularity: 'word' });
/** In these, word breaks are a guess or particles are joined on, so each pair of characters is a term too. */
const PAIRED = /[\p{Script=Han}\p{Script=Hangul}]{2,}/gu;
/** Mostly endings and particles. */
const SHORT_HIRAGANA = /^\p{Script=Hiragana}{1,2}$|^(ください|します|しました|ている)$/u;
const LONGEST_STEM = 7;

/** Drops the first match of each pattern in turn, as long as three letters stay. */
function stripped(word: string, ...affixes: RegExp[]): string {
  return affixes.reduce((rest, affix) => {
    const shorter = rest.replace(affix, '');
    return shorter.length >= 3 ? shorter : rest;
  }, word);
}

/** Light stemming: enough for a plural, a tense or an article not to hide a match. */
function stem(word: string): string {
  if (/^\p{Script=Arabic}/u.test(word)) {
    return stripped(word, /^[وف]?(بال|كال|ال|لل)|^و/, /(ها|هم|نا|ي)$/, /(ات|ون|ين|ان|ه|ت)$/);
  }
  if (/^\p{Script=Cyrillic}/u.test(word)) return stripped(word, /(ами|ями|ов|ах|ом|[аеиоуыья]{1,2})$/);
  if (!/^[a-z]+$/.test(word)) return word;
  return stripped(word, /(?<!s)s$/, /(ing|ed)$/, /(ie|[eiy])$/)
    .replace(/(.)\1$/, '$1')
    .slice(0, LONGEST_STEM);
}

/** What a text is about, as terms to compare. */
export function termsOf(text: string): Set<string> {
  const folded = fold(text).replace(/[\p{P}\p{S}]/gu, ' ');
  const words = [...WORDS.segment(folded)].filter((part) => part.isWordLike).map((part) => part.segment);
  const pairs = (folded.match(PAIRED) ?? []).flatMap((run) => {
    const characters = [...run];
    return characters.slice(1).map((character, index) => `${characters[index]}${character}`);
  });
  const telling = (word: string): boolean =>
    !COMMON.has(word) && !SHORT_HIRAGANA.test(word) && !/^[a-z\d\p{Script=Arabic}]$/u.test(word);
  const tellingPair = (pair: string): boolean => ![...pair].every((character) => COMMON.has(character));
  return new Set([...words, ...pairs.filter(tellingPair)].filter(telling).map(stem));
}
