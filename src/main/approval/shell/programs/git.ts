import { posix } from 'node:path';
import { fork, here, isExact, isHidden, type Judge, withText } from '../call.ts';
import {
  asks,
  checkOptions,
  harmless,
  parseOptions,
  reports,
  subcommands,
  unknown,
  usage,
} from '../options.ts';
import { checkAddress } from './network.ts';

const shows: Judge = (call) => {
  // These options write a file, run a program, or search what is not in the repository.
  if (call.args.some(({ text }) => /^--(ou|op|ex|textc|no-i|unt|cont)|^-\w*O/.test(text) || isHidden(text)))
    unknown(call);
  for (const arg of call.args)
    if (isExact(arg.text) && !arg.text.startsWith('-'))
      call.touch('read', withText(arg, arg.text.replace(/^[^:]*:/, '')));
};

const verbs = subcommands('', {
  '- status rev-parse describe show-ref merge-base ls-files ls-tree check-ignore version': harmless,
  'log show diff blame shortlog rev-list cat-file grep': shows,
  'branch tag': reports('-arvl --all --list --show-current --merged= --sort='),
  add: usage('-Auvn --all'),
  commit: usage('-aqsv -m= -F< --message= --allow-empty'),
  'stash remote': subcommands('-v', { 'list show get-url': shows }, (call) =>
    (call.name === 'git remote' ? reports('-v') : unknown)(call),
  ),
  config: (call) => {
    const { operands, unknown } = parseOptions(call.args, '-l --list --get --global --local');
    const [key = '', value] = operands.map(({ text }) => text);
    const isAuthor = /^user\.(name|email)$/.test(key) && !call.args.some(({ text }) => text === '--global');
    if (unknown.length > 0 || key === 'edit' || !isExact(key) || (value !== undefined && !isAuthor))
      asks('installs', 'changes settings, which can name programs to run')(call);
  },
  clone: (call) => {
    const listing = '-q -b= --depth= --branch= --single-branch --quiet --filter=';
    const [address, folder] = checkOptions(call, listing).operands;
    if (!address) return;
    if (!/^[./][^:]*$/.test(address.text))
      checkAddress(call, withText(address, address.text.replace(/^git@([\w.-]+):/, '$1/')));
    call.touch('create', folder ?? withText(address, posix.basename(address.text, '.git')));
  },
  'rm clean prune gc': asks('deletes', 'deletes files or history', 'files'),
  'reset restore': asks('overwrites', 'can discard changes or history', 'files'),
  'push send-email': asks('publishes', 'publishes commits'),
  credential: asks('credential', 'handles stored logins', 'always'),
});

export const git: Judge = (call) => {
  const { operands, values } = checkOptions(call, '^ -P -Cc= --no-pager');
  if (values('-c').length > 0) unknown(call);
  const [folder, ...more] = values('-C');
  if (!folder) return verbs({ ...call, args: operands });
  const cwd = more.length > 0 ? '' : call.locate(folder.text).path;
  call.run([here(call, 'git'), ...operands], {
    ...fork(call.shell),
    cwd: cwd.startsWith('/') && isExact(cwd) ? cwd : '',
  });
};
