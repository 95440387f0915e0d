import {
  type Arg,
  type Call,
  HIDDEN,
  here,
  isHidden,
  type Judge,
  type Programs,
  quoted,
  withText,
} from '../call.ts';
import { asks, checkOptions, parseOptions, unknown } from '../options.ts';
import { isSecretName } from '../variables.ts';

export const SHELLS = 'bash sh dash zsh ksh';

/** Runs its operands as a command, after skipping some of its own. */
function wrapper(listing: string, own = 0): Judge {
  return (call) => {
    const { operands } = checkOptions(call, `^ ${listing}`);
    if (operands.slice(0, own).some((arg) => isHidden(arg.text))) unknown(call);
    call.run(operands.slice(own));
  };
}

/** Printing the whole environment shows any tokens in it, unless grep keeps only names that are plainly not. */
export const showsEnvironment: Judge = (call) => {
  const [program, ...rest] = call.next;
  const patterns = rest.filter((word) => !/^-[iEw]+$/.test(word));
  const names = patterns[0]?.split(/\\?\|/).map((name) => name.replace(/[\^=()]/g, '').toUpperCase()) ?? [];
  const plain =
    /^(DISPLAY|PATH|HOME|USER|SHELL|LANG|LC_|TERM|XDG|WAYLAND|DESKTOP|SESSION|DBUS|GTK|QT|EDITOR|JAVA|PYTHON|TZ)\w*$/;
  if (program === 'grep' && patterns.length === 1 && names.every((name) => plain.test(name))) return;
  if (program === 'wc') return;
  call.ask('credential', 'It shows the environment, which may hold credentials.', 'session');
};

function runWithAssignments(call: Call, operands: Arg[]): boolean {
  const count = operands.findIndex((arg) => !/^[^=/]+=/.test(arg.text));
  const before = new Map(call.shell.variables);
  for (const { text } of count < 0 ? operands : operands.slice(0, count)) {
    call.assign(text.slice(0, text.indexOf('=')), text.slice(text.indexOf('=') + 1), true);
  }
  call.shell.variables = before;
  if (count >= 0) call.run(operands.slice(count));
  return count >= 0;
}

function runText(call: Call, source: Arg, parameters: Arg[] = []): void {
  if (isHidden(source.text)) {
    call.ask(
      'unknown',
      `${quoted(call.name)} runs text that is known only when it runs.`,
      'anything',
      source,
    );
  }
  call.script(source, parameters);
}

const runJoined = (call: Call, args: Arg[]) =>
  runText(call, here(call, args.map((arg) => arg.text).join(' ')));

const shell: Judge = (call) => {
  const { operands, has, values } = checkOptions(call, '^ -ceuxvnl -o= --norc --noprofile --login');
  const [first, ...parameters] = operands;
  if (values('-o').some(({ text }) => !/^(pipefail|errexit|nounset)$/.test(text))) unknown(call);
  if (has('-c') && first) runText(call, first, parameters);
  else if (has('-n') && first) call.touch('read', first);
  else if (!first && call.input?.text) runText(call, call.input.text);
  else
    call.ask(
      'unknown',
      `It runs ${first ? `the script ${quoted(first.text)}` : 'a script'}, which Deskhand cannot check.`,
    );
};

const xargs: Judge = (call) => {
  const { operands, values } = checkOptions(
    call,
    '^ -0rtx -nIPLds= --null --no-run-if-empty --max-args= --max-procs= --delimiter= --verbose',
  );
  const mark = values('-I')[0]?.text;
  const splitsLines = values('-d --delimiter').every(({ text }) => text === '\\n' || text === '\n');
  if (operands.length === 0) return;
  for (const word of (splitsLines && call.input?.words) || [HIDDEN]) {
    // Given twice, since any of the words may come last and so be the destination of `cp` or `mv`.
    const appended = [...operands, here(call, word), here(call, word)];
    call.run(
      mark
        ? operands.map((arg) =>
            withText(
              arg,
              arg.text.replaceAll(mark, () => word),
            ),
          )
        : appended,
    );
  }
  call.output = undefined;
};

const elevates = asks('account', 'acts with another user’s rights');

export const wrappers: Programs = {
  [SHELLS]: shell,
  'nohup busybox unbuffer chronic': wrapper(''),
  setsid: wrapper('-fw --fork'),
  nice: wrapper('-0123456789 -n= --adjustment='),
  ionice: wrapper('-t -cn='),
  stdbuf: wrapper('-ioe='),
  time: wrapper('-pv -f= -o>'),
  timeout: wrapper('-v -sk= --signal= --kill-after= --foreground --preserve-status', 1),
  taskset: wrapper('-c', 1),
  flock: wrapper('-nxs -w=', 1),
  'command builtin': (call) => {
    const { operands, has } = checkOptions(call, '^ -pvV');
    if (!has('-v -V')) call.run(operands, call.shell);
  },
  exec: (call) => call.run(checkOptions(call, '^').operands),
  env: (call) => {
    const { operands } = checkOptions(call, '^ -i0 -u= --ignore-environment --unset=');
    if (!runWithAssignments(call, operands)) showsEnvironment(call);
  },
  printenv: (call) => {
    const { operands } = parseOptions(call.args, '*');
    if (operands.length === 0 || operands.some(({ text }) => isSecretName(text) || isHidden(text)))
      showsEnvironment(call);
  },
  'sudo doas pkexec': (call) => {
    elevates(call);
    runWithAssignments(call, parseOptions(call.args, '^ * -ugpCDhRT= --user= --group=').operands);
  },
  'su runuser': (call) => {
    elevates(call);
    for (const source of parseOptions(call.args, '* -c= --command=').values('-c --command'))
      runText(call, source);
  },
  watch: (call) => runJoined(call, checkOptions(call, '^ -dtcge -n= --interval= --differences').operands),
  eval: (call) => {
    call.ask('unknown', '“eval” runs text as a command, and can change what later commands mean.');
    runJoined(call, call.args);
    call.shell.variables.clear();
  },
  xargs,
};
