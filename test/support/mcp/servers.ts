import { join } from 'node:path';

const PACKAGES = join(import.meta.dirname, '../../../node_modules/@modelcontextprotocol');
/** The Node that runs the tests may be Electron's, which a connector's environment would turn into an app. */
const NODE = 'node';

/** The commands of the servers that tests add as connectors. */
export const everything = [NODE, join(PACKAGES, 'server-everything/dist/index.js')];
export const filesystem = (folder: string) => [
  NODE,
  join(PACKAGES, 'server-filesystem/dist/index.js'),
  folder,
];
export const currentOnly = [NODE, join(import.meta.dirname, 'current.mjs')];
/** It notes its process, and each call, in the file given. */
export const unruly = (notes: string, ...more: string[]) => [
  NODE,
  join(import.meta.dirname, 'unruly.mjs'),
  notes,
  ...more,
];
