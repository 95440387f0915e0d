import { DEEP, fork, here, isHidden, type Judge, withText } from '../call.ts';
import { asGlob } from '../expand.ts';
import { unknown } from '../options.ts';

const FLAG =
  /^([()!,]|-(not|a|and|o|or|print0?|ls|prune|quit|empty|readable|writable|executable|depth|xdev|daystart))$/;
const WITH_VALUE =
  /^-(i?(name|path|wholename|regex|lname)|x?type|(max|min)depth|[acm](time|min)|size|perm|user|group|links|[ac]?newer\w{0,2}|regextype|printf)$/;

export const find: Judge = (call) => {
  const args = call.args.filter((arg, i) => i > 0 || !/^-[LHP]$/.test(arg.text));
  const count = args.findIndex((arg) => /^[-(!]/.test(arg.text));
  const roots = count < 0 ? args : args.slice(0, count);
  const rest = args.slice(roots.length);
  if (roots.some(({ text }) => isHidden(text))) unknown(call);
  const narrows = !rest.some(({ text }) => /^(-o|-or|,|!|-not)$/.test(text));
  let name = '';
  const found = () =>
    (roots.length > 0 ? roots : [here(call)]).map((root) => withText(root, `${root.text}/${DEEP}${name}`));

  for (let i = 0; i < rest.length; i++) {
    const option = rest[i]?.text ?? '';
    if (/^-(exec|ok)(dir)?$/.test(option)) {
      const end = rest.findIndex(
        ({ text }, j) => j > i && (text === ';' || (text === '+' && rest[j - 1]?.text === '{}')),
      );
      const command = rest.slice(i + 1, end < 0 ? undefined : end);
      for (const path of found()) {
        const filled = command.map((word) => withText(word, word.text.split('{}').join(path.text)));
        call.run(filled, { ...fork(call.shell), ...(option.endsWith('dir') && { cwd: '' }) });
      }
      i += command.length + 1;
    } else if (option === '-delete') for (const path of found()) call.touch('delete', path);
    else if (WITH_VALUE.test(option)) {
      const value = rest[++i]?.text ?? '';
      if (/^-i?name$/.test(option) && narrows && /[^*]/.test(value)) name = `/${asGlob(value)}`;
    } else if (!FLAG.test(option)) unknown(call);
  }
  if (!rest.some(({ text }) => /^-(exec|ok|printf|ls)/.test(text)))
    call.output = found().map(({ text }) => text);
};
