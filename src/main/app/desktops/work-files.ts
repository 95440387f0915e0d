import { constants } from 'node:fs';
import { basename } from 'node:path';
import type { Attempt, GivenFile } from '../../../shared/ipc/desktops.ts';
import { Failure } from '../../../shared/problem.ts';
import { assertNotBlocked } from '../../approval/ruled-places.ts';
import type { Core } from '../../core.ts';
import { fileFault } from '../../files/faults.ts';
import { stagedNames } from '../../files/staging/listing.ts';
import { assertTakesFiles } from '../../files/work/given.ts';
import { dropOnSession, replaceOriginal } from '../../files/work/work-folder.ts';
import { readSettings } from '../../store/settings.ts';
import { open } from '../../util/disk.ts';
import { assertNotElsewhere, recordChange } from './persons-changes.ts';

type Parts = Pick<Core, 'paths' | 'store' | 'secrets' | 'runner' | 'rules'>;

/** Kinds that a desktop runs or installs when asked to open them, whatever their mode. */
const LAUNCHED_NAME =
  /\.(desktop|kdelnk|directory|appimage|run|jar|jnlp|exe|com|msi|bat|cmd|lnk|vbs|deb|rpm|snap|flatpak(ref|repo)?)$/i;
/** Kinds that are opened by their name. Any that has been on a Windows disk or share is marked executable. */
const DOCUMENT_NAME =
  /\.(pdf|txt|md|csv|tsv|json|xml|html?|rtf|docx?|xlsx?|pptx?|od[tspg]|png|jpe?g|gif|webp|svg|mp[34]|zip)$/i;
/** A file with no known extension is opened by what is in it. */
const PROGRAM_START = /^(.ELF|#!|MZ.*\0)/s;
const LAUNCHER_HEADING = /^\s*\[(KDE )?Desktop Entry\]/m;
const HEAD_BYTES = 4096;

/** Throws unless opening the file would only show it. */
export async function assertNotLaunched(path: string): Promise<void> {
  const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
  const handle = await open(path, flags).catch((error: NodeJS.ErrnoException) => {
    throw fileFault(path, error.code ?? 'ENOENT');
  });
  try {
    const stats = await handle.stat();
    if (stats.isDirectory()) return;
    const executable = (stats.mode & 0o111) !== 0 && !DOCUMENT_NAME.test(path);
    if (stats.isFile() && !executable && !LAUNCHED_NAME.test(path)) {
      const { buffer, bytesRead } = await handle.read(Buffer.alloc(HEAD_BYTES));
      const head = buffer.toString('utf8', 0, bytesRead);
      if (!PROGRAM_START.test(head) && !LAUNCHER_HEADING.test(head)) return;
    }
  } finally {
    await handle.close();
  }
  throw new Failure(
    `${basename(path)} could run as a program, so Deskhand will not open it.`,
    'Use Show in folder, and read it before you run it.',
  );
}

export async function replace(
  { paths }: Parts,
  session: string,
  path: string,
  force = false,
): Promise<Attempt> {
  const result = await replaceOriginal(paths, session, path, { force });
  if (!result.replaced) return { warning: result.warning };
  const backup = result.backup ? ` The old one is beside it as “${basename(result.backup)}”.` : '';
  return { done: `Replaced ${result.original}.${backup}` };
}

export async function addFiles(parts: Parts, session: string, files: string[]): Promise<GivenFile[]> {
  const { paths, store } = parts;
  const [{ task, options }, { toolPlaces }, secrets] = await Promise.all([
    store.summary(session),
    readSettings(store),
    parts.secrets.load(),
    assertNotElsewhere(parts, session),
    parts.rules.inForce().then((rules) => assertNotBlocked(rules, files)),
  ]);
  assertTakesFiles(options, toolPlaces);
  const stage = parts.runner.get(session)?.desktop?.stage;
  const given = await dropOnSession({
    paths,
    session,
    task: secrets.redact(task),
    chosen: options.workFolder,
    files,
    secrets,
    isStaged: stagedNames({ paths, session, secrets }, stage ? 'any' : 'waiting'),
  });
  await stage?.refresh();
  for (const { name, earlier } of given.filter(({ earlier }) => earlier)) {
    const [now, before] = [name, earlier].map((each) => JSON.stringify(each));
    await recordChange(parts, session, {
      text: `You dropped “${name}” again. The earlier copy is now “${earlier}”.`,
      forClaude: `I put a fresh copy of ${now} in the work folder. The one that you had, with any changes of yours, is now ${before}.`,
    });
  }
  return given;
}
