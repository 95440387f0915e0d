import { z } from 'zod';

// The API takes no bounds or lengths in a schema, and wants every field.

const step = z.number();
const Found = { seen: z.number(), pattern: z.string() };
/** Some models change an enum's letter case. */
const oneOf = <const Words extends [string, ...string[]]>(...words: Words) =>
  z.preprocess((word) => (typeof word === 'string' ? word.toLowerCase() : word), z.enum(words));

/** What the model says of a recording. Nothing in it is believed until it has been checked against that. */
export const Answer = z.strictObject({
  name: z.string(),
  values: z.array(
    z.strictObject({
      name: z.string(),
      kind: oneOf('text', 'choice', 'file'),
      example: z.string(),
      about: z.string(),
      choices: z.array(z.string()),
      required: z.boolean(),
    }),
  ),
  results: z.array(
    z.strictObject({ name: z.string(), example: z.string(), ...Found, pick: oneOf('only', 'first', 'last') }),
  ),
  edits: z.array(z.strictObject({ text: z.number(), old: z.string(), new: z.string() })),
  ask: z.array(z.strictObject({ step, instruction: z.string() })),
  fixed: z.array(step),
  needless: z.array(z.strictObject({ step, why: z.string() })),
  optional: z.array(z.strictObject({ first: step, last: step, label: z.string() })),
  checks: z.array(z.strictObject(Found)),
  outputs: z.array(z.strictObject({ name: z.string(), text: z.string() })),
});
export type Answer = z.infer<typeof Answer>;

const { $schema: _, ...schema } = z.toJSONSchema(Answer);
export const ANSWER_SCHEMA = schema;
