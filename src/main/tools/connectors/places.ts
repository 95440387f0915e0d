import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import type { Effect } from '../../../shared/actions/effects.ts';
import type { Server } from '../../../shared/connectors.ts';
import { localPathOf } from '../../approval/assess.ts';
import { sitesIn } from '../../approval/review/addresses.ts';
import { localFiles } from '../../files/local.ts';
import { existsSync, statSync } from '../../util/disk.ts';

// Nothing says which of a tool's arguments are paths or addresses, so whatever could be one counts.

type Places = Pick<Extract<Effect, { type: 'connector' }>, 'paths' | 'sites' | 'addresses'>;

const PATH_FIELD = /path|file|dir|folder|source|dest|src|target|cwd|root|attach/i;
const PATH_IN_TEXT =
  /(["'`])((?:\/|~\/|file:)[^\n]*?)\1|(?<=^|[\s=(<[,;])(?:\/|~\/|file:)(?:\\ |[^\s"'`<>),;])+/gi;

/** Every string, names of fields included, with the name of the field that holds it. */
function textsIn(value: unknown, field = ''): [field: string, text: string][] {
  if (typeof value === 'string') return [[field, value]];
  if (Array.isArray(value)) return value.flatMap((item) => textsIn(item, field));
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, item]) => [
    ...(/[/.]/.test(name) ? textsIn(name, field) : []),
    ...textsIn(item, name),
  ]);
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

const expanded = (text: string): string =>
  localPathOf(text) ?? text.replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, homedir);

function pathsIn(texts: [string, string][], server: Server): string[] {
  const own = server.type === 'stdio' ? [server.cwd ?? homedir()] : [];
  // A server that is started with folders takes a relative path to be in one of them.
  const served = (server.type === 'stdio' ? [...server.args, ...Object.values(server.env)] : [])
    .flatMap((word) => (word ? resolve(...own, expanded(word.replace(/^-[\w-]+=/, ''))) : []))
    .filter(isFolder);
  return texts.flatMap(([field, text]) => {
    const inside = [...text.matchAll(PATH_IN_TEXT)]
      .map(([all, , quoted]) => expanded(quoted ?? all.replaceAll('\\ ', ' ').replace(/(?<=\w)[.:!?]+$/, '')))
      .filter((path) => /^\/[^/]/.test(path) && existsSync(`/${path.split('/')[1]}`));
    const whole = expanded(text.trim());
    if (whole.length > 4096 || /[\n\0]|^\w+:\/\//.test(whole)) return inside;
    if (isAbsolute(whole)) return [whole, ...inside];
    const isPath = PATH_FIELD.test(field) || /^\S*\/\S*$/.test(whole);
    const folders = isPath ? (served.length > 0 && !whole.includes('/') ? served : [...served, ...own]) : [];
    const there = isPath || !whole ? [] : served.filter((folder) => existsSync(`${folder}/${whole}`));
    return [...[...folders, ...there].map((folder) => `${folder}/${whole}`), ...inside];
  });
}

const unescaped = (text: string): string =>
  text.replace(/%([2-7][\da-f])/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));

/** The files and sites that a call's arguments name, on this computer and not on the task's desktop. */
export async function placesIn(input: unknown, server: Server): Promise<Places> {
  const texts = textsIn(input);
  const files = localFiles();
  // Some servers follow a link before “..”, and some after.
  const spellings = [...new Set(pathsIn(texts, server).flatMap((path) => [path, resolve(path)]))];
  const paths = await Promise.all(
    spellings.map(async (given) => {
      const path = resolve(given);
      const realPath = await files.resolve(given).catch(() => path);
      return { path, realPath, isFolder: isFolder(realPath) };
    }),
  );
  const all = unescaped(
    [server.type === 'http' ? server.url : '', ...texts.map(([, text]) => text)].join('\n'),
  );
  const hosts = (all.match(/https?:\/\/[^\s'"<>/]+/gi) ?? []).flatMap((url) => URL.parse(url)?.host ?? []);
  return {
    paths: [...new Map(paths.map((each) => [`${each.path}\0${each.realPath}`, each])).values()],
    sites: [...new Set([...hosts, ...sitesIn(all)])],
    addresses: texts.flatMap(([, text]) => (/^https?:\/\/\S+$/i.test(text.trim()) ? text.trim() : [])),
  };
}
