const MOST_NAMED = 3;

/** Says why a desktop stays open, given the titles of the windows that would not close. */
export function unsavedWords(titles: readonly string[]): string {
  const named = titles.slice(0, MOST_NAMED).map((title) => `“${title}”`);
  const more = titles.length > MOST_NAMED ? [`${titles.length - MOST_NAMED} more`] : [];
  return `There is unsaved or unfinished work in ${new Intl.ListFormat('en-GB').format([...named, ...more])}.`;
}
