import { posix } from 'node:path';
import { ANY, isDisposable } from '../../paths.ts';
import { type Arg, type Call, here, type Judge, type Programs, withText } from '../call.ts';
import { asks, checkOptions, parseOptions, touchAll, unknown, usage } from '../options.ts';

/** Pairs each source with the path that it would get. */
function destinations(call: Call, operands: Arg[]): [Arg, Arg][] {
  const target = operands.at(-1);
  if (!target) return [];
  const intoFolder =
    operands.length > 2 || /(^|\/)\.{0,2}$/.test(target.text) || call.locate(target.text).isFolder;
  return operands
    .slice(0, -1)
    .map((source) => [
      source,
      intoFolder ? withText(target, `${target.text}/${posix.basename(source.text)}`) : target,
    ]);
}

const transfer: Judge = (call) => {
  const { operands, has } = checkOptions(call, '-arRpvfinuLP --recursive --verbose');
  for (const [source, target] of destinations(call, operands)) {
    call.touch(has('-n') && !has('-f -i -u') ? 'create' : 'overwrite', target);
    call.touch(call.name === 'cp' ? 'search' : 'move', source);
    if (call.name === 'cp') continue;
    const { realPath } = call.locate(target.text);
    // What is moved to where files may be deleted unasked is as good as gone.
    if (isDisposable(realPath, call.surroundings) || /^\/dev\/|\/Trash\//.test(realPath))
      call.touch('delete', source);
    else call.arrive(target.text);
  }
};

/** What it writes is not worked out. A rule or a credential in a folder that it is given still counts. */
const packs: Judge = (call) => {
  const { operands } = parseOptions(call.args, '*');
  if (call.name === 'rsync' && operands.some(({ text }) => /^[^/]*:/.test(text)))
    call.ask('sends', '“rsync” exchanges files with another machine.');
  else unknown(call);
  touchAll(call, 'search', operands);
};

const unpackInto = (call: Call, [folder = here(call)]: Arg[]) =>
  call.touch('overwrite', withText(folder, `${folder.text}/${ANY}`));

const tar: Judge = (call) => {
  const [mode, archive, ...rest] = call.args;
  const { operands, unknown, values } = parseOptions(rest, '-C= --strip-components=');
  const verb = /^-?[vzjJa]*([tx])[vzjJa]*f$/.exec(mode?.text ?? '')?.[1];
  if (!verb || !archive || archive.text.includes(':') || unknown.length > 0 || values('-C').length > 1)
    return packs(call);
  touchAll(call, 'read', [archive, ...operands]);
  if (verb === 'x') unpackInto(call, values('-C'));
};

export const files: Programs = {
  'rm rmdir unlink shred trash trash-put': usage('*', 'delete'),
  touch: usage('* -dtr= --date=', 'change'),
  tee: usage('*', 'change'),
  mkdir: usage('* -m= --mode=', 'create'),
  chmod: (call) => {
    const [mode, ...paths] = call.args.filter((arg) => !/^-[Rvcf]+$/.test(arg.text));
    if (/^[2-7]\d{3}$|s|^--/.test(mode?.text ?? ''))
      asks('account', 'may grant special rights', 'session')(call);
    touchAll(call, 'permit', paths);
  },
  'cp mv': transfer,
  'zip 7z 7za rsync': packs,
  tar,
  unzip: (call) => {
    const { operands, has, values } = checkOptions(call, '-ltpqonj -d=');
    touchAll(call, 'read', operands);
    if (has('-o -d') || !has('-l -t -p')) unpackInto(call, values('-d'));
  },
};
