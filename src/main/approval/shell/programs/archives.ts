import { here, type Judge, type Programs, withText } from '../call.ts';
import { checkOptions, subcommands, touchAll, usage } from '../options.ts';
import { fill } from './files.ts';

const tar: Judge = (call) => {
  // In the old style, `tar czf a.tgz` has no dash, and the values follow in the order of their letters.
  const [first, ...rest] = call.args;
  const letters = first && /^[a-z]+$/i.test(first.text) ? [...first.text] : [];
  const spelt = letters.flatMap((letter) => [
    here(call, `-${letter}`),
    ...('fC'.includes(letter) ? rest.splice(0, 1) : []),
  ]);
  const { operands, has, values } = checkOptions(
    letters.length > 0 ? { ...call, args: [...spelt, ...rest] } : call,
    `-ctxrudzjJavpkOm -fC= --create --list --extract --append --file= --directory= --gzip --bzip2 --xz --zstd --verbose
     --exclude= --exclude-vcs --strip-components= --keep-old-files --skip-old-files --to-stdout --wildcards --no-same-owner`,
  );
  const archives = values('-f --file');
  const folders = values('-C --directory');
  if (folders.length > 1 || archives.some(({ text }) => /^[^/]*:/.test(text))) {
    call.ask('unknown', 'Deskhand cannot tell where “tar” would read or write.');
  }
  const [folder = here(call)] = folders;
  if (has('-c -r -u --create --append')) {
    touchAll(call, 'overwrite', archives);
    const inFolder = operands.map((arg) =>
      arg.text.startsWith('/') ? arg : withText(arg, `${folder.text}/${arg.text}`),
    );
    touchAll(call, 'search', inFolder);
  } else if (has('-O --to-stdout')) touchAll(call, 'read', operands);
  else if (has('-x --extract')) fill(call, folder, has('-k --keep-old-files --skip-old-files'));
};

const unzip: Judge = (call) => {
  const { operands, has, values } = checkOptions(call, '-ltvpcZzqonjaux1 -d=');
  if (has('-p -c')) touchAll(call, 'read', operands);
  else if (has('-o -d') || !has('-l -t -v -Z -z'))
    fill(call, values('-d')[0] ?? here(call), has('-n') && !has('-o'));
};

const zip: Judge = (call) => {
  const { operands } = checkOptions(call, '-rqjvyX0123456789 -xi=');
  const [archive, ...sources] = operands;
  if (archive)
    call.touch('change', /\.\w+$/.test(archive.text) ? archive : withText(archive, `${archive.text}.zip`));
  touchAll(call, 'search', sources);
};

const sevenZip: Judge = (call) => {
  const { operands, values } = checkOptions(call, '-yr -otm?');
  const [verb, archive, ...sources] = operands;
  if (verb?.text === 'x' || verb?.text === 'e') fill(call, values('-o')[0] ?? here(call));
  else if (verb?.text === 'a' && archive) {
    call.touch('change', archive);
    touchAll(call, 'search', sources);
  } else if (verb?.text !== 'l' && verb?.text !== 't') call.ask('overwrites', 'It changes an archive.');
};

/** Without -k these replace each file by its packed or unpacked form. */
function compressor(ending: string, unpacks = false): Judge {
  return (call) => {
    const { operands, has } = checkOptions(
      call,
      '-cdkltvqf123456789 -T= --stdout --decompress --keep --list --test',
    );
    touchAll(call, 'read', operands);
    if (has('-c -l -t --stdout --list --test')) return;
    if (!has('-k --keep') && ending !== '.zst') touchAll(call, 'change', operands);
    const unpacking = unpacks || has('-d --decompress');
    const results = operands.map((arg) =>
      withText(arg, unpacking ? arg.text.replace(/\.\w+$/, '') : arg.text + ending),
    );
    touchAll(call, has('-f') ? 'overwrite' : 'create', results);
  };
}

export const archives: Programs = {
  tar,
  unzip,
  zip,
  unrar: subcommands('', { 'l lb v t': usage('') }),
  zipinfo: usage('*'),
  '7z 7za 7zz': sevenZip,
  'gzip pigz': compressor('.gz'),
  bzip2: compressor('.bz2'),
  xz: compressor('.xz'),
  zstd: compressor('.zst'),
  'gunzip bunzip2 unxz': compressor('', true),
};
