import type { Programs } from '../call.ts';
import { asks, harmless, subcommands, unknown } from '../options.ts';

const installs = asks('installs', 'installs or removes software');

/** These run what they find in the folder. */
export const packageTools: Programs = {
  'pip npm pnpm yarn cargo go gem pipx conda uv composer rustup': subcommands('', {
    'install i ci add get remove uninstall update upgrade link download': installs,
    'publish unpublish deprecate push': asks('publishes', 'publishes a package'),
    'login adduser token': asks('credential', 'handles a login'),
  }),
  python: (call) => {
    const [option, module] = call.args;
    if (option?.text === '-m' && module?.text === 'pip') call.run(call.args.slice(1));
    else unknown(call);
  },
};

/** What is known to be risky asks beforehand, which makes the clearest card. */
export const hints: Programs = {
  'apt apt-get dnf yum zypper apk snap flatpak brew': subcommands(
    '-qy',
    { 'list search show info policy depends': unknown },
    installs,
  ),
  'ssh scp sftp ftp lftp telnet nc ncat netcat socat http https rclone mosh psql mysql mongosh redis-cli':
    asks('sends', 'talks to another machine'),
  'mail mailx sendmail mutt neomutt msmtp swaks lp lpr': asks('sends', 'sends mail or a document'),
  'aws gcloud gsutil az terraform helm heroku vercel netlify flyctl firebase twine gh kubectl': asks(
    'publishes',
    'acts on an online account',
  ),
  'secret-tool keyring kwallet-query pass gopass op bw gpg ssh-keygen ssh-add ssh-copy-id keyctl': asks(
    'credential',
    'handles keys or passwords',
    'always',
  ),
  'kill pkill killall': (call) => {
    const ownJobs = call.name === 'kill' && call.args.every(({ text }) => /^%\d*$/.test(text));
    (ownJobs ? harmless : asks('deletes', 'ends programs, which may lose unsaved work', 'session'))(call);
  },
};
