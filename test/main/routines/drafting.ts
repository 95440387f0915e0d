import { type ApiRequest, say } from '../../support/api/index.ts';

function helpersFor({ userText }: ApiRequest) {
  const { steps } = JSON.parse(userText);
  const texts = steps.flatMap((step: any) => step.texts);
  const edits = (old: string, next: string) =>
    texts.filter(({ is }: any) => is.includes(old)).map(({ text }: any) => ({ text, old, new: next }));
  return {
    seen: (words: string | RegExp): number =>
      steps.flatMap((step: any) => step.afterwards).findLast(({ text }: any) => text.match(words)).seen,
    /** What a pattern's group matches in what was seen. */
    seenLine: (pattern: RegExp) => pattern.exec(userText)![1],
    /** In the first text that has it. */
    edit: (old: string, next: string) => edits(old, next)[0],
    everywhere: edits,
  };
}

/** A model's draft of a routine, which finds the numbers of texts in the request as a model would. */
export const drafting = (write: (helpers: ReturnType<typeof helpersFor>) => any) => (request: ApiRequest) => {
  const { values = [], results = [], ...rest } = write(helpersFor(request));
  return say(
    JSON.stringify({
      ...{
        name: 'A chore',
        edits: [],
        ask: [],
        fixed: [],
        needless: [],
        optional: [],
        checks: [],
        outputs: [],
        ...rest,
      },
      values: values.map((value: any) => ({
        kind: 'text',
        about: '',
        choices: [],
        required: true,
        ...value,
      })),
      results: results.map((result: any) => ({ pick: 'only', ...result })),
    }),
  );
};
