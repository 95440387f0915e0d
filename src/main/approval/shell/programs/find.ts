import { type Arg, DEEP, fork, here, isHidden, type Judge, quoted, withText, words } from '../call.ts';
import { asGlob } from '../expand.ts';

const FLAGS = words(`
  ( ) ! , -not -a -and -o -or -print -print0 -ls -prune -quit -empty -readable -writable -executable -true -false -depth
  -xdev -mount -daystart -nouser -nogroup -noleaf -follow -L -H -P -delete
`);
const WITH_VALUE =
  /^-(i?(name|path|wholename|regex|lname)|x?type|(max|min)depth|[acm](time|min)|size|perm|user|group|[ug]id|links|inum|[ac]?newer\w{0,2}|samefile|regextype|fstype|printf)$/;

export const find: Judge = (call) => {
  const args = call.args.filter((arg, i) => i > 0 || !/^-[LHP]$/.test(arg.text));
  const count = args.findIndex((arg) => /^[-(!]/.test(arg.text));
  const roots = count < 0 ? args : args.slice(0, count);
  const rest = args.slice(roots.length);
  const puzzle = (arg: Arg) =>
    call.ask('unknown', `Deskhand cannot tell what “find” does with ${quoted(arg.text)}.`, 'anything', arg);
  for (const root of roots) if (isHidden(root.text)) puzzle(root);

  const branches = rest.some((arg) => ['-o', '-or', ','].includes(arg.text));
  const negation = rest.findIndex(({ text }) => text === '!' || text === '-not');
  let name = '';
  let plainOutput = true;
  const found = () =>
    (roots.length > 0 ? roots : [here(call)]).map((root) => withText(root, `${root.text}/${DEEP}${name}`));

  for (let i = 0; i < rest.length; i++) {
    const arg = rest[i];
    if (!arg) break;
    if (/^-(exec|ok)(dir)?$/.test(arg.text)) {
      const end = rest.findIndex(
        ({ text }, j) => j > i && (text === ';' || (text === '+' && rest[j - 1]?.text === '{}')),
      );
      const command = rest.slice(i + 1, end < 0 ? undefined : end);
      const shell = { ...fork(call.shell), ...(arg.text.endsWith('dir') && { cwd: '' }) };
      for (const path of found()) {
        call.run(
          command.map((word) =>
            withText(
              word,
              word.text.replaceAll('{}', () => path.text),
            ),
          ),
          fork(shell),
        );
      }
      i += command.length + 1;
      plainOutput = false;
    } else if (arg.text === '-delete') {
      for (const path of found()) call.touch('delete', withText(arg, path.text));
    } else if (/^-f(print0?|ls|printf)$/.test(arg.text)) {
      const target = rest[++i];
      if (target) call.touch('overwrite', target);
      if (arg.text === '-fprintf') i++;
    } else if (WITH_VALUE.test(arg.text)) {
      const negated = negation >= 0 && negation < i;
      const value = rest[++i]?.text ?? '';
      if (/^-i?name$/.test(arg.text) && !branches && !negated && /[^*]/.test(value))
        name = `/${asGlob(value)}`;
      plainOutput &&= arg.text !== '-printf';
    } else if (!FLAGS.includes(arg.text)) puzzle(arg);
  }
  call.output = plainOutput ? found().map((path) => path.text) : undefined;
};
