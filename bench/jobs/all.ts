import { calc } from './calc.ts';
import { calculator } from './calculator.ts';
import { claim } from './claim.ts';
import { drive } from './drive.ts';
import { editor } from './editor.ts';
import { files } from './files.ts';
import { form } from './form.ts';
import { invoices } from './invoices.ts';
import type { Job } from './job.ts';
import { login } from './login.ts';
import { mail } from './mail.ts';
import { notebook } from './notebook.ts';
import { notice } from './notice.ts';
import { photo } from './photo.ts';
import { quote } from './quote.ts';
import { recipe } from './recipe.ts';
import { scans } from './scans.ts';
import { script } from './script.ts';
import { second } from './second.ts';
import { statement } from './statement.ts';
import { wiki } from './wiki.ts';

export const JOBS: Record<string, Job> = {
  notice,
  form,
  calc,
  files,
  login,
  script,
  recipe,
  invoices,
  second,
  editor,
  calculator,
  claim,
  drive,
  photo,
  mail,
  wiki,
  notebook,
  quote,
  scans,
  statement,
};
