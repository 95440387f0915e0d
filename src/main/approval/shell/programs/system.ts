import { posix } from 'node:path';
import { ANY } from '../../paths.ts';
import type { Judge, Programs } from '../call.ts';
import { asks, harmless, parseOptions, reports, subcommands, usage } from '../options.ts';

const configures = asks('account', 'changes the system’s settings');
const installs = asks('installs', 'installs or removes software');
const schedules = asks('installs', 'changes what runs later');
const containers = asks('unknown', 'runs, changes or removes containers');
const listing = usage('*');

const date: Judge = (call) => {
  const { operands, unknown } = parseOptions(
    call.args,
    '-uR -dr= -I? --date= --utc --iso-8601? --rfc-3339= --rfc-email',
  );
  if (unknown.length > 0 || operands.some(({ text }) => !text.startsWith('+'))) configures(call);
  const format = operands[0]?.text.slice(1) ?? '';
  // A name with the second in it is new; one with only the day may have been used already.
  if (/^[\w%.:-]+$/.test(format))
    call.output = [/%[sSNT]/.test(format) ? format : format.replace(/(%.)+/g, ANY)];
};

const ip: Judge = (call) => {
  const [, verb] = call.args.filter(({ text }) => !text.startsWith('-'));
  const batch = call.args.some(({ text }) => /^--?(b|ba\w*|force)$/.test(text));
  if (batch || (verb && !/^(show|list|ls|get)$/.test(verb.text))) configures(call);
};

const packages = subcommands(
  '-qy',
  {
    'list search show info policy depends rdepends provides madison showpkg': usage(
      '-a --installed --upgradable --all-versions --names-only --all',
    ),
  },
  installs,
);
const containerViews = { 'ps images ls list logs version info stats top port history df': listing };

export const system: Programs = {
  'uname arch nproc uptime free id groups who w users last tty locale getconf lsb_release vmstat iostat mpstat':
    harmless,
  'lscpu lsblk lsusb lspci lsmod lsmem lsof findmnt pstree top htop netstat uuidgen lpstat lpq atq': harmless,
  'dpkg-query apt-cache fc-list fc-match acpi systemd-detect-virt': harmless,
  'pgrep pidof': (call) => {
    if (call.args.every(({ text }) => /^([^-]|-[fnoxiu]+$)/.test(text))) call.output = [ANY];
  },
  'whoami logname': (call) => {
    call.output = [posix.basename(call.surroundings.reach.home)];
  },
  ps: (call) => {
    const { operands } = parseOptions(call.args, '* -opuUCgGt= --sort= --format= --pid= --ppid=');
    if (operands.some(({ text }) => /^[a-z]+$/i.test(text) && text.includes('e'))) {
      call.ask('credential', 'It shows other programs’ environments, which may hold credentials.', 'session');
    }
  },
  getent: (call) => {
    if (/shadow/.test(call.args[0]?.text ?? '')) asks('credential', 'shows password hashes', 'session')(call);
  },
  'nvidia-smi': reports('-Lq --query-gpu= --format='),
  upower: reports('-ed -i='),
  'lshw inxi neofetch fastfetch': reports('! -short -class= -C= -F -b --stdout'),
  date,
  ip,
  ss: reports('-tulnpaxsierm46H', configures, 6),
  hostname: reports('-IifsdA --fqdn', configures),
  'ifconfig iwconfig': reports('-a', configures, 1),
  'mount sensors': reports('-l', configures),
  swapon: reports('-s --show', configures),
  dmesg: reports('-THkwx -l= --level= --ctime --human', configures),
  sysctl: (call) =>
    (call.args.some(({ text }) => text.includes('=')) ? configures : reports('-an', configures, 9))(call),
  journalctl: reports(
    '-xefkrq -b? -unpoSUtg= --no-pager --user --unit= --since= --until= --lines= --priority= --disk-usage --list-boots',
    configures,
    2,
  ),
  systemctl: subcommands(
    '--user --no-pager --failed --all --type= --state=',
    {
      '- status show cat is-active is-enabled is-failed list-units list-unit-files list-timers list-dependencies':
        listing,
    },
    asks('account', 'starts, stops or changes services'),
  ),
  'timedatectl hostnamectl localectl loginctl resolvectl': subcommands(
    '',
    { '- status show list-timezones list-locales list-sessions list-users show-session': listing },
    configures,
  ),
  nmcli: subcommands(
    '-t -f=',
    {
      'general device dev d connection con c radio': subcommands(
        '',
        { '- status show': usage('--active'), wifi: subcommands('', { '- list': listing }, configures) },
        configures,
      ),
    },
    configures,
  ),
  crontab: (call) => (call.args.length === 1 && call.args[0]?.text === '-l' ? harmless : schedules)(call),
  'at batch systemd-run update-alternatives': schedules,
  'apt apt-get dnf yum zypper apk snap flatpak brew': packages,
  dpkg: reports(
    '-lLsSIc --list --listfiles --status --search --get-selections --print-architecture',
    installs,
    20,
  ),
  rpm: (call) => (/^-q/.test(call.args[0]?.text ?? '') ? reports('-qailf', installs, 20) : installs)(call),
  pacman: (call) => (/^-(Q\w*|Ss|Si)$/.test(call.args[0]?.text ?? '') ? listing : installs)(call),
  'docker podman': subcommands(
    '',
    {
      ...containerViews,
      'container image volume network system compose': subcommands('', containerViews, containers),
    },
    containers,
  ),
  'kill pkill killall': (call) => {
    const [first, ...rest] = call.args.map((arg) => arg.text);
    const probes = (first === '-0' || first === '-l') && !rest.some((text) => text.startsWith('-'));
    const ownJobs = call.name === 'kill' && call.args.every(({ text }) => /^%\d*$/.test(text));
    if (!probes && !ownJobs) call.ask('deletes', 'It ends programs, which may lose unsaved work.', 'session');
  },
  'shutdown reboot poweroff halt': asks(
    'deletes',
    'ends every program, which may lose unsaved work',
    'session',
  ),
  'mkfs mkfs.ext4 mkfs.vfat mkfs.ntfs mkswap wipefs fdisk parted blkdiscard': asks(
    'deletes',
    'can erase a disk',
  ),
  'passwd chpasswd useradd userdel usermod adduser deluser groupadd gpasswd chsh visudo': asks(
    'account',
    'changes an account',
  ),
  'service umount modprobe ufw iptables nft': configures,
  'secret-tool keyring kwallet-query pass gopass op bw gpg ssh-keygen ssh-add ssh-copy-id keyctl': asks(
    'credential',
    'handles keys or passwords',
    'always',
  ),
};
