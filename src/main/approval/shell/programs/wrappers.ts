import {
  type Arg,
  type Call,
  HIDDEN,
  here,
  isExact,
  isHidden,
  type Judge,
  type Programs,
  withText,
} from '../call.ts';
import { asks, checkOptions, parseOptions, unknown } from '../options.ts';
import { isSecretName } from '../variables.ts';

export const SHELLS = 'bash sh dash zsh ksh';

/** Runs its operands as a command, after skipping some of its own. */
function wrapper(listing: string, own = 0): Judge {
  return (call) => {
    const { operands } = checkOptions(call, `^ ${listing}`);
    if (operands.slice(0, own).some((arg) => !isExact(arg.text))) unknown(call);
    call.run(operands.slice(own));
  };
}

export const showsEnvironment = asks(
  'credential',
  'shows the environment, which may hold credentials',
  'session',
);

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
  if (!isExact(source.text)) unknown(call);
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
  else asks('unknown', 'runs a script that Deskhand cannot check')(call);
};

const xargs: Judge = (call) => {
  const { operands, values, has } = checkOptions(call, '^ -0rtx -nIPLds= --null --no-run-if-empty');
  const mark = values('-I')[0]?.text;
  if (operands.length === 0) return;
  for (const word of (!has('-d') && call.input?.words) || [HIDDEN]) {
    // Given twice, since any of the words may come last and so be the destination of `cp` or `mv`.
    const appended = [...operands, here(call, word), here(call, word)];
    call.run(mark ? operands.map((arg) => withText(arg, arg.text.split(mark).join(word))) : appended);
  }
};

const elevates = asks('account', 'acts with another user’s rights');

export const wrappers: Programs = {
  [SHELLS]: shell,
  'nohup exec busybox unbuffer chronic': wrapper(''),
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
