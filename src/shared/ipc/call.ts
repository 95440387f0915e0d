import type { z } from 'zod';

/** One call from the window: the schema of its input and, as a type only, its result. */
export interface Call<Input extends z.ZodType, Output> {
  input: Input;
  output?: Output;
}

export function takes<Input extends z.ZodType>(input: Input) {
  return { gives: <Output = void>(): Call<Input, Output> => ({ input }) };
}

type Calls = Record<string, Call<z.ZodType, unknown>>;

type Gives<C> = C extends Call<z.ZodType, infer Output> ? Output : never;

/** The calls as the window makes them. */
export type Client<Table extends Calls> = {
  [Name in keyof Table]: (input: z.input<Table[Name]['input']>) => Promise<Gives<Table[Name]>>;
};

/** The calls as the main process answers them. */
export type Handlers<Table extends Calls> = {
  [Name in keyof Table]: (
    input: z.output<Table[Name]['input']>,
  ) => Gives<Table[Name]> | Promise<Gives<Table[Name]>>;
};
