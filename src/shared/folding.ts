const ARABIC_VARIANTS: Record<string, string> = { ى: 'ي', ة: 'ه', ٱ: 'ا' };
/** Latin, Greek and Cyrillic accents, Hebrew and Arabic vowel signs, the tatweel, and invisible characters. */
const IGNORED =
  /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|\u0670|\u0640|\p{Default_Ignorable_Code_Point}/gu;

/** Text as search compares it: without case, width, accents or vowel signs. */
export function fold(text: string): string {
  return text
    .toWellFormed()
    .normalize('NFKD')
    .toUpperCase()
    .toLowerCase()
    .replace(IGNORED, '')
    .replace(/[ىةٱ]/g, (letter) => ARABIC_VARIANTS[letter] ?? letter)
    .replaceAll('ς', 'σ')
    .replace(/\p{Cc}/gu, ' ')
    .normalize('NFC');
}
