import { Failure } from '../../shared/problem.ts';

export const damaged = (name: string): Failure =>
  new Failure(`${name} is damaged or incomplete, so it cannot be read.`, 'Get or save a new copy of it.');

export const encrypted = (name: string): Failure =>
  new Failure(
    `${name} is encrypted, and needs a password.`,
    'Open it in a program with the password, and save a copy without one.',
  );

export const beyond = (name: string, limit: string): Failure =>
  new Failure(`${name} is past the limit of ${limit}.`, 'Split it, or open it in a program.');

export const otherFormat = (name: string, what: string): Failure =>
  new Failure(
    `${name} is ${what}.`,
    'PDF, DOCX, XLSX, PPTX and OpenDocument files can be read. Convert it to one of them.',
  );
