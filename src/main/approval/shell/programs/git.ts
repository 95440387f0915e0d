import { posix } from 'node:path';
import { ANY } from '../../paths.ts';
import { DEEP, fork, here, isExact, type Judge, withText } from '../call.ts';
import {
  asks,
  checkOptions,
  harmless,
  parseOptions,
  reports,
  subcommands,
  touchAll,
  unknown,
  usage,
} from '../options.ts';
import { checkAddress } from './network.ts';

const HISTORY = `
  -0123456789pswbuRzrciEFgmtvelq -nSGL= -UMC? --oneline --graph --all --stat? --shortstat --numstat --name-only --name-status
  --summary --patch --no-patch --cached --staged --decorate? --pretty? --format= --date= --since= --until= --after= --before=
  --author= --committer= --grep= --max-count= --skip= --follow --reverse --merges --no-merges --first-parent --abbrev-commit
  --abbrev? --color? --no-color --word-diff? --color-words? --unified= --diff-filter= --check --quiet --exit-code --no-index
  --ignore-all-space --ignore-space-change --branches? --tags? --remotes? --left-right --count --raw --numbered --email
  --no-ext-diff --relative? --porcelain --find-renames? --dirstat? --no-commit-id --output>`;

const discards = asks('overwrites', 'can discard changes or history', 'files');
const deletes = asks('deletes', 'deletes files or history', 'files');
const configures = asks('installs', 'changes settings, which can name programs to run');

const history: Judge = (call) => {
  const { operands } = checkOptions(call, HISTORY);
  for (const arg of operands)
    if (isExact(arg.text)) call.touch('read', withText(arg, arg.text.replace(/^[^:]*:/, '')));
};

const checkout: Judge = (call) => {
  const { operands, unknown, has } = parseOptions(call.args, '-qt -b= --track --detach');
  const [name, ...paths] = operands;
  // A name that is also a file's makes it discard that file's changes.
  const isBranch = (text: string) =>
    /^(main|master|develop|-)$/.test(text) ||
    (/^\w[\w./-]*$/.test(text) && call.locate(text).exists === false);
  const switches = !name || has('-b') || isBranch(name.text);
  if (unknown.length > 0 || paths.length > 0 || !switches || call.args.some((arg) => arg.text === '--'))
    discards(call);
};

const clone: Judge = (call) => {
  const listing =
    '-q -b= --depth= --branch= --single-branch --quiet --recursive --recurse-submodules --filter= --bare';
  const [address, folder] = checkOptions(call, listing).operands;
  if (!address) return;
  if (!/^(git@[\w.-]+:[\w./-]+|[./][^:]*)$/.test(address.text)) checkAddress(call, address);
  const target = folder ?? withText(address, posix.basename(address.text, '.git'));
  call.touch('create', target);
  call.leave(target.text, { type: 'folder' });
};

const config: Judge = (call) => {
  const listing = '-l --list --get --get-all --get-regexp --global --local --system --show-origin';
  const { operands, unknown, has } = parseOptions(call.args, listing);
  const namesAuthor = /^user\.(name|email)$/.test(operands[0]?.text ?? '') && !has('--global --system');
  const reads =
    operands.length <= 1 && operands[0]?.text !== 'edit' && operands.every((arg) => isExact(arg.text));
  if (unknown.length > 0 || !(reads || namesAuthor)) configures(call);
};

const verbs = subcommands('', {
  '- status rev-parse describe show-ref show-branch for-each-ref merge-base name-rev ls-tree count-objects':
    harmless,
  'check-ignore check-attr cherry version': harmless,
  'log show diff blame annotate shortlog whatchanged rev-list diff-tree cat-file': history,
  'ls-files': (call) => {
    call.output = [`./${DEEP}/${ANY}`];
  },
  grep: (call) => {
    const listing = '-inlwvcEFPIhHo -eABC= --cached --line-number --ignore-case --count --name-only';
    touchAll(call, 'read', checkOptions(call, listing).operands.slice(1));
  },
  add: usage('-AuvnNp --all --update --verbose --dry-run --intent-to-add'),
  commit: usage(
    '-aqsv -m= -F< --message= --all --quiet --signoff --allow-empty --author= --date= --dry-run --no-edit',
  ),
  init: (call) => touchAll(call, 'create', checkOptions(call, '-q -b= --initial-branch= --quiet').operands),
  branch: reports(
    '-arvl --all --list --remotes --verbose --show-current --merged --no-merged --contains --sort= --format=',
    deletes,
    2,
  ),
  tag: reports('-la -n? -m= --list --sort= --contains --points-at', deletes, 2),
  switch: reports('-qt -c= --create= --detach', discards, 1),
  restore: (call) => {
    const { unknown, has } = parseOptions(call.args, '-S --staged');
    if (unknown.length > 0 || !has('-S --staged')) discards(call);
  },
  reset: (call) => {
    const { operands, unknown } = parseOptions(call.args, '-q');
    if (unknown.length > 0 || (operands[0] && operands[0].text !== 'HEAD')) discards(call);
  },
  clean: (call) => {
    const { unknown, has } = parseOptions(call.args, '-ndxXf --dry-run');
    if (unknown.length > 0 || !has('-n --dry-run')) deletes(call);
  },
  stash: subcommands('', { 'list show': history, 'drop clear': deletes }, discards),
  remote: subcommands('-v --verbose', { '- show get-url': harmless }, configures),
  reflog: subcommands('-0123456789 -n= --all --date=', { '- show': history }, deletes),
  worktree: subcommands('', { list: harmless }),
  submodule: subcommands('', { '- status': harmless }),
  'fetch ls-remote': (call) => {
    const { operands } = checkOptions(
      call,
      '-qvtp --all --tags --heads --prune --quiet --depth= --dry-run --unshallow',
    );
    for (const arg of operands) {
      if (arg.text.includes('://')) checkAddress(call, arg);
      else if (/[:+]/.test(arg.text)) discards(call);
    }
  },
  mv: (call) => {
    if (parseOptions(call.args, '-vn').unknown.length > 0) discards(call);
  },
  'rm prune gc update-ref': deletes,
  'merge revert cherry-pick apply am': asks('overwrites', 'changes files in the repository', 'files'),
  'pull rebase filter-branch filter-repo': asks('overwrites', 'changes files and history in the repository'),
  'push send-email': asks('publishes', 'publishes commits'),
  credential: asks('credential', 'handles stored logins', 'always'),
  checkout,
  clone,
  config,
});

export const git: Judge = (call) => {
  const options = parseOptions(call.args, '^ -P -Cc= --no-pager --no-optional-locks');
  const safeSetting = /^(user\.(name|email)=|color\.\w+=|core\.quotepath=|core\.pager=cat$)/i;
  if (options.unknown.length > 0 || !options.values('-c').every(({ text }) => safeSetting.test(text)))
    unknown(call);
  const [folder, ...more] = options.values('-C');
  if (folder) {
    const cwd = more.length > 0 ? '' : call.locate(folder.text).path;
    call.run([here(call, 'git'), ...options.operands], {
      ...fork(call.shell),
      cwd: cwd.startsWith('/') && isExact(cwd) ? cwd : '',
    });
    return;
  }
  const inner = { ...call, args: options.operands };
  verbs(inner);
  call.output = inner.output;
};
