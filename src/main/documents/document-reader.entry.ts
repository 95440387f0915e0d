import { Failure } from '../../shared/problem.ts';
import { connect } from '../util/threads.ts';
import { damaged, otherFormat } from './faults.ts';
import { containerOf } from './formats.ts';
import type { DocumentFile, FindSecrets, TextRequest } from './model.ts';

const pdf = () => import('./pdf/pdf.ts');
const office = () => import('./office/office.ts');

/** Whatever else a parser throws is its way of saying that the file is not what it should be. */
function parsed<T>({ name }: DocumentFile, parsing: Promise<T>): Promise<T> {
  return parsing.catch((error: unknown) => {
    throw error instanceof Failure ? error : damaged(name);
  });
}

const reader = {
  async text(file: DocumentFile, request: TextRequest) {
    return containerOf(file) === 'pdf'
      ? parsed(file, (await pdf()).pdfText(file, request, findSecrets))
      : parsed(file, (await office()).officeText(file, request));
  },
  async pictures(file: DocumentFile, pages: number[], longEdge: number) {
    if (containerOf(file) !== 'pdf') throw new Failure(`${file.name} is not a PDF.`, 'Convert it to one.');
    return parsed(file, (await pdf()).pdfPictures(file, pages, longEdge, findSecrets));
  },
  async sheets(file: DocumentFile) {
    if (containerOf(file) === 'pdf') throw otherFormat(file.name, 'a PDF, not a spreadsheet');
    return parsed(file, (await office()).officeSheets(file));
  },
};
export type Reader = typeof reader;

const parent = connect<{ findSecrets: FindSecrets }, Reader>(
  { postMessage: (message) => process.send?.(message), on: process.on.bind(process) },
  reader,
);
const findSecrets: FindSecrets = (text) => parent.findSecrets(text);
