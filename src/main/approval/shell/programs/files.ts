import { posix } from 'node:path';
import { ANY } from '../../paths.ts';
import { type Arg, type Call, here, type Judge, type Programs, withText } from '../call.ts';
import { asks, checkOptions, parseOptions, touchAll, unknown, usage } from '../options.ts';

const transfer: Judge = (call) => {
  const { operands, has } = checkOptions(call, '-arRpvfinuLP --recursive --verbose');
  const target = operands.pop();
  if (!target) return;
  const intoFolder =
    operands.length > 1 || /(^|\/)\.{0,2}$/.test(target.text) || call.locate(target.text).isFolder;
  for (const source of operands) {
    const path = intoFolder ? withText(target, `${target.text}/${posix.basename(source.text)}`) : target;
    call.touch(has('-n') && !has('-f -i -u') ? 'create' : 'overwrite', path);
    call.touch(call.name === 'cp' ? 'search' : 'move', source);
  }
};

/** What it does is not worked out. A rule or a credential in a folder that it is given still counts. */
const opaque: Judge = (call) => {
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
    return opaque(call);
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
  'zip 7z 7za rsync xxd less iconv ffprobe sqlite3': opaque,
  tar,
  unzip: (call) => {
    const { operands, has, values } = checkOptions(call, '-ltpqonj -d=');
    touchAll(call, 'read', operands);
    if (has('-o -d') || !has('-l -t -p')) unpackInto(call, values('-d'));
  },
};
