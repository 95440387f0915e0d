import type { PictureRef } from './pictures.ts';

export const hasDocumentName = (name: string): boolean =>
  /\.(pdf|(doc|dot|xls|xlt|ppt|pps|pot)[xm]?|xlsb|o[dt][tspg])$/i.test(name);

export interface DocumentPreview {
  count: number;
  title: string;
  /** A sheet's has a line for each row and a tab between cells, with the columns' letters and the rows' numbers. */
  text: string;
  isSheet: boolean;
  /** Of a PDF's page. */
  picture?: PictureRef;
}
