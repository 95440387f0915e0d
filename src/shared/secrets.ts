import { z } from 'zod';

/** Where a secret is kept. `memory` lasts for this run only; `file` is readable only by its owner. */
export const KeyPlace = z.enum(['keyring', 'file', 'memory']);
export type KeyPlace = z.infer<typeof KeyPlace>;

const NAME = String.raw`[\p{L}\p{M}\p{N}_.-]{1,50}`;

/**
 * Matches `{{secret:NAME}}`, or `{{secret:NAME#2}}` for one line of a secret that has several, and captures the
 * name and the line. It is global: use it with `matchAll` or `replace`.
 */
export const SECRET_PLACEHOLDER = new RegExp(String.raw`\{\{secret:(${NAME})(?:#(\d+))?\}\}`, 'gu');

export const placeholderFor = (name: string, line?: number): string =>
  `{{secret:${name}${line ? `#${line}` : ''}}}`;

/** Where each of one secret's placeholders begins. */
export function placesOfSecret(text: string, name: string): number[] {
  return [...text.matchAll(SECRET_PLACEHOLDER)]
    .filter((match) => match[1] === name)
    .map(({ index }) => index);
}

/** The secrets that a text refers to, each once, whether or not they exist. */
export function secretNamesIn(text: string): string[] {
  return [...new Set(Array.from(text.matchAll(SECRET_PLACEHOLDER), ([, name = '']) => name))];
}

export const SecretName = z
  .string()
  .regex(new RegExp(`^${NAME}$`, 'u'), 'use up to 50 letters, digits, dots, hyphens and underscores');

export const SecretValue = z
  .string()
  .min(4, 'it needs at least 4 characters, or hiding it would garble ordinary text')
  .refine((value) => new TextEncoder().encode(value).length <= 8000, 'it is longer than 8,000 bytes')
  .refine((value) => !/[\0\p{Surrogate}]/u.test(value), 'it holds characters that are not text');

/** All that the window, the model and the log may know about a secret. */
export const SecretInfo = z.object({
  name: SecretName,
  /** The host that it is meant for, such as `example.com` or `localhost:8080`. */
  site: z.string().optional(),
  /** The program that it is meant for. */
  program: z.string().optional(),
  /** `environment` covers DESKHAND_SECRET_NAME variables and DESKHAND_SECRETS_FILE. */
  place: z.enum([...KeyPlace.options, 'environment']),
});
export type SecretInfo = z.infer<typeof SecretInfo>;

/** The `program` of a secret that only Deskhand fills in, when it starts or reaches this connector. */
export const ownerFor = (connector: string): string => `the connector ${connector}`;

/** A secret as the person enters it. The site may be a whole address. */
export const NewSecret = z.object({
  name: z.string().trim().pipe(SecretName),
  value: SecretValue,
  site: z.string().trim().max(2000).optional(),
  program: z.string().trim().max(200).optional(),
  place: KeyPlace,
});
export type NewSecret = z.infer<typeof NewSecret>;

/** Where a secret's value was stored before it was saved as one. */
export interface StoredSecret {
  sessions: number;
  /** Routines, schedules, memories, rules and queued tasks. */
  others: number;
  /** Backups of the database, and damaged ones that were set aside. */
  files: string[];
}
