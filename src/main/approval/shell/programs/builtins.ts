import { HIDDEN, here, isExact, isHidden, type Judge, type Programs } from '../call.ts';
import { asks, checkOptions, harmless, parseOptions } from '../options.ts';
import { hidesCode } from '../variables.ts';
import { showsEnvironment } from './wrappers.ts';

const changesShell = asks('unknown', 'changes what later commands mean');

const cd: Judge = (call) => {
  const { operands, unknown } = parseOptions(call.args, '-LP');
  const [target = here(call, call.name === 'cd' ? call.surroundings.reach.home : '-')] = operands;
  const { path, exists, isFolder } = call.locate(target.text);
  // From inside a folder of keys, their names would no longer give them away.
  if (!isHidden(target.text)) call.touch('read', target);
  // When it fails, what follows runs in the old folder.
  const arrives = (isFolder ?? exists) === true && unknown.length === 0 && operands.length <= 1;
  call.shell.cwd = arrives && !/^[-+]/.test(target.text) && isExact(path) ? path : '';
};

export const builtins: Programs = {
  ': true false exit return break continue wait jobs type help shift disown pwd echo': harmless,
  'cd pushd popd': cd,
  printf: (call) => {
    if (/^(-v|\uFDD1)/.test(call.args[0]?.text ?? '')) changesShell(call);
  },
  'test [': (call) => {
    if (call.args.some((arg) => hidesCode(arg.text)))
      call.ask('unknown', 'It hides a command in a subscript.');
  },
  export: (call) => {
    const { operands } = checkOptions(call, '');
    if (operands.length === 0) showsEnvironment(call);
    for (const { text } of operands) {
      const [name = '', ...value] = text.split('=');
      call.assign(name, value.length > 0 ? value.join('=') : HIDDEN, true);
    }
  },
  'read unset': (call) => {
    for (const { text } of checkOptions(call, '-rs -pdnt=').operands) call.assign(text, HIDDEN, false);
  },
  set: (call) => {
    if (call.args.length === 0) showsEnvironment(call);
    if (!call.args.every(({ text }) => /^([-+][euxvEo]+|pipefail|errexit|nounset|xtrace)$/.test(text)))
      changesShell(call);
  },
  trap: (call) => {
    changesShell(call);
    for (const action of parseOptions(call.args, '^ -lp').operands.slice(0, 1)) call.script(action, []);
  },
};
