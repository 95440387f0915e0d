import type { Judge, Programs } from '../call.ts';
import { asks, checkOptions, harmless, reports, subcommands, touchAll, unknown, usage } from '../options.ts';

export const INTERPRETERS = 'node nodejs deno bun ruby perl php lua Rscript java pwsh powershell fish';

const installs = asks('installs', 'installs or removes software');
const publishes = asks('publishes', 'publishes a package');
const runsCode = asks('unknown', 'runs code that Deskhand cannot check');

const interpreter: Judge = (call) => {
  // For Python, -v only makes it talk more.
  const version = call.name.startsWith('python') ? /^-VV?$/ : /^-(v|version)$/;
  if (call.args.length !== 1 || !version.test(call.args[0]?.text ?? '') || call.input) runsCode(call);
};

const pip = subcommands('-V', {
  '- list show freeze check': usage('-ofv --outdated --format= --user --files'),
  'install uninstall download': installs,
});

const python: Judge = (call) => {
  const [option, module, ...args] = call.args;
  const inner = { ...call, args };
  const isSum = option?.text === '-c' && /^print\([\d .+*/%(),-]*\)$/.test(module?.text ?? '');
  if (isSum) return;
  if (option?.text !== '-m') interpreter(call);
  else if (module?.text === 'pip') pip({ ...inner, name: 'pip' });
  else if (module?.text === 'venv') touchAll(call, 'overwrite', checkOptions(inner, '').operands);
  else if (module?.text === 'json.tool') {
    const { operands } = checkOptions(inner, '--indent= --sort-keys --compact --no-ensure-ascii');
    touchAll(call, 'read', operands.slice(0, 1));
    touchAll(call, 'overwrite', operands.slice(1));
  } else runsCode(call);
};

const QUERY = /^\s*(select\b|pragma table_info\b|\.(tables|schema|indexes|dump|headers|mode)\b)/i;

const sqlite: Judge = (call) => {
  const [database, ...queries] = checkOptions(
    call,
    '! -header -csv -column -json -line -table -box -readonly',
  ).operands;
  if (database) call.touch('read', database);
  const reads = (text: string) =>
    !/writefile|readfile|load_extension|edit\s*\(|\uFDD1/i.test(text) &&
    text.split(/;|\n(?=\.)/).every((statement) => !statement.trim() || QUERY.test(statement));
  if (queries.length === 0 || !queries.every(({ text }) => reads(text))) {
    call.ask('overwrites', '“sqlite3” may change the database.');
  }
};

export const development: Programs = {
  [INTERPRETERS]: interpreter,
  python,
  pip,
  sqlite3: sqlite,
  'npm pnpm yarn': subcommands(
    '',
    {
      'ls list ll view info outdated why explain search root prefix': usage(
        '-g --global --depth= --json --all',
      ),
      'install i ci add remove uninstall update upgrade link': installs,
      'publish unpublish deprecate': publishes,
      'login adduser token': asks('credential', 'handles a login'),
    },
    (call) => (call.args[0]?.text === '-v' && call.args.length === 1 ? harmless : runsCode)(call),
  ),
  'cargo go gem pipx conda uv composer rustup': subcommands(
    '',
    {
      'version list tree search': usage(''),
      env: reports('', unknown, 4),
      'install uninstall add get': installs,
      'publish push': publishes,
    },
    runsCode,
  ),
  shellcheck: usage('*', 'read'),
  'psql mysql mongosh redis-cli': asks('sends', 'sends commands to a database'),
};
