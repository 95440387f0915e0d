import { posix } from 'node:path';
import { ANY } from '../../paths.ts';
import { HIDDEN, here, isExact, isHidden, type Judge, type Programs } from '../call.ts';
import { asks, checkOptions, harmless, parseOptions, reports } from '../options.ts';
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

const declare: Judge = (call) => {
  const { operands, has } = checkOptions(call, '-xrpaAgfF');
  if (has('-f -F')) return;
  if (operands.length === 0 || has('-p')) showsEnvironment(call);
  for (const { text } of operands) {
    const [name = '', ...value] = text.split('=');
    const kept = call.shell.variables.get(name) ?? HIDDEN;
    // `local` fails outside a function, and a read-only variable ignores later assignments.
    if (has('-r') || call.name === 'readonly') changesShell(call);
    const given = call.name === 'local' ? HIDDEN + value.join('=') : value.join('=');
    call.assign(name, value.length > 0 ? given : kept, call.name === 'export' || has('-x'));
  }
};

const test: Judge = (call) => {
  if (call.args.some((arg) => hidesCode(arg.text))) call.ask('unknown', 'It hides a command in a subscript.');
};

function pathPart(cut: (path: string, ending?: string) => string): Judge {
  return (call) => {
    const [path, ending] = call.args.map((arg) => arg.text);
    if (path && !isHidden(path) && !path.startsWith('-')) call.output = [cut(path, ending)];
  };
}

export const builtins: Programs = {
  ': true false exit return break continue wait jobs type help times dirs shift disown fg bg compgen':
    harmless,
  'cd pushd': cd,
  popd: (call) => {
    call.shell.cwd = '';
  },
  pwd: (call) => {
    call.output = [call.shell.cwd || HIDDEN];
  },
  echo: (call) => {
    const texts = call.args.map((arg) => arg.text);
    if (!texts.some((text) => /^-|[\s\\'"]/.test(text))) call.output = texts;
  },
  printf: (call) => {
    const [first, name] = call.args;
    if (!first || !(first.text.startsWith('-v') || first.text.startsWith(HIDDEN))) return;
    test(call);
    call.assign(first.text === '-v' ? (name?.text ?? '') : first.text.slice(2), HIDDEN, false);
  },
  basename: pathPart(posix.basename),
  dirname: pathPart(posix.dirname),
  'test [': test,
  'export declare typeset local readonly': declare,
  'read mapfile readarray': (call) => {
    const { operands, values } = checkOptions(call, call.name === 'read' ? '-rse -pdnNtua=' : '-t -nd=');
    const [word, ...others] = call.input?.words ?? [];
    const value =
      word && others.length === 0 && operands.length === 1 && values('-n -N').length === 0 ? word : HIDDEN;
    for (const { text } of [...operands, ...values('-a')]) call.assign(text, value, false);
  },
  unset: (call) => {
    for (const { text } of checkOptions(call, '-vf').operands) call.assign(text, HIDDEN, false);
  },
  let: (call) => {
    test(call);
    for (const { text } of call.args) {
      const name = /^(\w+)(?:\+\+|--|[-+*/]?=[\w\s+*/%()\uFDD0-]*)$/.exec(text)?.[1];
      call.assign(name ?? text, ANY, false);
    }
  },
  set: (call) => {
    if (call.args.length === 0) showsEnvironment(call);
    if (!call.args.every(({ text }) => /^([-+][euxvEo]+|pipefail|errexit|nounset|xtrace)$/.test(text)))
      changesShell(call);
  },
  shopt: (call) => {
    if (!call.args.every(({ text }) => /^(-[supq]|nullglob|globstar|extglob)$/.test(text)))
      changesShell(call);
  },
  alias: (call) => {
    if (call.args.some(({ text }) => text.includes('=') || isHidden(text))) changesShell(call);
  },
  trap: (call) => {
    const [action] = parseOptions(call.args, '^ -lp').operands;
    if (!action) return;
    changesShell(call);
    call.script(action, []);
  },
  history: reports('', asks('deletes', 'changes the shell’s history', 'session'), 1),
  hash: reports('-r', changesShell),
  'umask ulimit': reports('-aSHnusc', changesShell),
  'unalias enable bind complete': changesShell,
  'source .': asks('unknown', 'runs a script that Deskhand cannot check'),
};
