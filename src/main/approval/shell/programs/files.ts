import { posix } from 'node:path';
import { ANY, isDisposable } from '../../paths.ts';
import { type Arg, type Call, HIDDEN, here, isExact, type Judge, type Programs, withText } from '../call.ts';
import { asks, checkOptions, type Options, touchAll, usage } from '../options.ts';

/** Judges writing files of unknown names into a folder. */
export function fill(call: Call, folder: Arg, keepsExisting = false): void {
  call.touch(keepsExisting ? 'create' : 'overwrite', withText(folder, `${folder.text}/${ANY}`));
}

/** Pairs each source with the path that it would get. */
function destinations(call: Call, { operands, has, values }: Options): [Arg, Arg][] {
  const [folder] = values('-t --target-directory');
  const target = folder ?? operands.at(-1);
  const sources = folder ? operands : operands.slice(0, -1);
  if (!target) return [];
  const { isFolder, realPath } = call.locate(target.text);
  const { home, workFolder } = call.surroundings.reach;
  const intoFolder =
    folder !== undefined ||
    sources.length > 1 ||
    /(^|\/)\.{0,2}$/.test(target.text) ||
    (isFolder ?? [home, workFolder, '/tmp'].includes(realPath));
  return sources.map((source) => {
    const inside = withText(target, `${target.text}/${posix.basename(source.text)}`);
    return [source, intoFolder && !has('-T') ? inside : target];
  });
}

const writing = ({ has }: Options) =>
  has('-n --no-clobber') && !has('-f --force -i -u') ? 'create' : 'overwrite';

const copy: Judge = (call) => {
  const options = checkOptions(
    call,
    `-arRpvfinuLPdT -t= --recursive --archive --verbose --force --no-clobber --update --preserve? --target-directory=
     --reflink? --interactive`,
  );
  for (const [source, target] of destinations(call, options)) {
    call.touch('search', source);
    call.touch(writing(options), target);
  }
};

const move: Judge = (call) => {
  const options = checkOptions(
    call,
    '-vfinuT -t= --verbose --force --no-clobber --update --target-directory=',
  );
  for (const [source, target] of destinations(call, options)) {
    const { realPath, madeByTask } = call.locate(target.text);
    // What is moved to where files may be deleted unasked is as good as gone.
    const lost =
      madeByTask || isDisposable(realPath, call.surroundings) || /^\/dev\/|\/Trash\//.test(realPath);
    call.touch('move', source);
    if (lost) call.touch('delete', source);
    call.touch(writing(options), target);
    if (!lost) call.leave(target.text, { type: 'moved' });
  }
};

const link: Judge = (call) => {
  const options = checkOptions(call, '-sfnvT --symbolic --force');
  if (options.operands.length === 1) options.operands.push(here(call));
  for (const [source, target] of destinations(call, options)) {
    const symbolic = options.has('-s --symbolic');
    // A hard link is a second name that no later look-up could trace back.
    call.touch(symbolic ? 'read' : 'change', source);
    call.touch(options.has('-f --force') ? 'overwrite' : 'create', target);
    const beside = symbolic && !source.text.startsWith('/') ? `${posix.dirname(target.text)}/` : '';
    call.leave(target.text, { type: 'link', target: call.locate(beside + source.text).realPath });
  }
};

const rsync: Judge = (call) => {
  const options = checkOptions(
    call,
    `-avzrhPlptgoDuicnqm --archive --verbose --compress --recursive --progress --exclude= --include= --dry-run --update
     --ignore-existing --delete --stats --info= --human-readable --checksum --itemize-changes`,
  );
  const { operands, has } = options;
  const target = operands.at(-1);
  if (operands.some(({ text }) => /^[^/]*:/.test(text))) {
    call.ask('sends', '“rsync” exchanges files with another machine.');
  } else if (target && operands.length > 1 && !has('-n --dry-run')) {
    touchAll(call, 'search', operands.slice(0, -1));
    if (has('--delete')) call.touch('delete', withText(target, `${target.text}/${ANY}`));
    if (call.locate(target.text).exists === false) call.touch('create', target);
    else fill(call, target, has('--ignore-existing'));
  }
};

const chmod: Judge = (call) => {
  const [mode, ...paths] = call.args.filter((arg) => !/^(-[Rvcf]+|--(recursive|verbose)?)$/.test(arg.text));
  if (/^[2-7]\d{3}$|s/.test(mode?.text ?? ''))
    asks('account', 'lets a program run as its owner', 'session')(call);
  touchAll(call, 'permit', paths);
};

export const files: Programs = {
  'rm rmdir unlink trash trash-put': usage('*', 'delete'),
  shred: usage('* -ns=', 'delete'),
  truncate: usage('* -sr= --size=', 'overwrite'),
  fallocate: usage('-l=', 'overwrite'),
  touch: usage('* -dtr= --date=', 'change'),
  mkfifo: usage('-m=', 'create'),
  mkdir: (call) => {
    for (const path of checkOptions(call, '* -m= --mode=').operands) {
      call.touch('create', path);
      if (call.locate(path.text).exists === false) call.leave(path.text, { type: 'folder' });
    }
  },
  mktemp: (call) => {
    const { operands, has, values } = checkOptions(call, '-dqut -p= --directory --suffix=');
    const [template] = operands;
    const folder = values('-p')[0]?.text ?? (template && !has('-t') ? '.' : '/tmp');
    const name = template?.text ?? 'tmp.XXXXXXXXXX';
    const path = name.startsWith('/') ? name : `${folder}/${name}`;
    call.touch('create', here(call, path));
    if (has('-d --directory')) call.leave(path, { type: 'folder' });
    call.output = [path];
  },
  'tee sponge': (call) => {
    const { operands, has } = checkOptions(call, '* --append');
    for (const path of operands) call.touch(has('-a --append') ? 'change' : 'overwrite', path);
  },
  dd: (call) => {
    for (const arg of call.args) {
      const path = withText(arg, arg.text.slice(3));
      if (arg.text.startsWith('if=')) call.touch('read', path);
      else if (arg.text.startsWith('of=')) call.touch('overwrite', path);
      else if (!/^\w+=/.test(arg.text) && !isExact(arg.text)) call.touch('overwrite', withText(arg, HIDDEN));
    }
  },
  split: (call) => {
    const [source, prefix = here(call, 'x')] = checkOptions(call, '-d -lbna= --additional-suffix=').operands;
    if (source) call.touch('read', source);
    for (const first of ['aa', '00']) call.touch('overwrite', withText(prefix, prefix.text + first));
  },
  'dos2unix unix2dos': usage('-qk', 'change'),
  'chown chgrp': (call) =>
    touchAll(call, 'permit', checkOptions(call, '-Rvcfh --recursive').operands.slice(1)),
  'setfacl chattr setcap': asks('account', 'changes who may use files', 'files'),
  'patch rename': asks('overwrites', 'changes existing files'),
  'trash-empty srm wipe': asks('deletes', 'deletes files for good', 'files'),
  cp: copy,
  mv: move,
  ln: link,
  rsync,
  chmod,
};
