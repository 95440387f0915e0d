import { posix } from 'node:path';
import { ANY } from '../../paths.ts';
import { type Arg, type Call, here, type Judge, type Programs, quoted, withText } from '../call.ts';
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

const drives = asks('unknown', 'acts on the screen, where Deskhand cannot check the target', 'always');
const configures = asks('account', 'changes the desktop’s settings', 'session');

function show(call: Call, operands: Arg[]): void {
  for (const arg of operands) {
    if (arg.text.startsWith('+')) unknown(call);
    else if (!/^[a-z][\w+.-]*:/i.test(arg.text)) call.touch('read', arg);
    else if (!arg.text.startsWith('about:')) checkAddress(call, arg);
  }
}

/** Opening a window is harmless: what is then done in it is judged click by click. */
function opens(listing = ''): Judge {
  return (call) => {
    // Some editors take what is piped in as keystrokes.
    if (call.input) unknown(call);
    show(call, checkOptions(call, `! --new-window --no-splash ${listing}`).operands);
  };
}

export const openAnything: Judge = (call) => {
  const program = call.args.find(({ text }) =>
    /\.(desktop|sh|run|appimage|jar|exe|deb|rpm|flatpakref)$/i.test(text),
  );
  if (program)
    call.ask('unknown', `Opening ${quoted(program.text)} may run or install it.`, 'anything', program);
  opens()(call);
};

const office: Judge = (call) => {
  const { operands, values } = checkOptions(
    call,
    '--writer --calc --impress --draw --norestore --nologo --view --headless --convert-to= --outdir=',
  );
  show(call, operands);
  const [folder = here(call)] = values('--outdir');
  for (const format of values('--convert-to')) {
    const name = (arg: Arg) => `${folder.text}/${posix.parse(arg.text).name}.${format.text.split(':')[0]}`;
    touchAll(
      call,
      'overwrite',
      operands.map((arg) => withText(arg, name(arg))),
    );
  }
};

const QUERIES = /^(search|get[a-z_]+|sleep|version)$/;
const ACTIONS = /^(key|type$|click|mouse|window|exec$|behave|set_|selectwindow)/;

export const desktop: Programs = {
  'gedit gnome-text-editor mousepad kate kwrite pluma xed leafpad featherpad geany code codium subl nano vi vim nvim':
    opens('-n -r -R'),
  'nautilus thunar dolphin nemo caja pcmanfm evince okular atril xpdf mupdf zathura eog eom ristretto gwenview feh':
    opens(),
  'gimp inkscape krita pinta blender vlc mpv totem audacity rhythmbox thunderbird evolution gnumeric abiword meld':
    opens(),
  'gnome-calculator galculator kcalc xcalc xclock xeyes gnome-control-center gnome-system-monitor file-roller':
    opens(),
  'firefox firefox-esr chromium chromium-browser google-chrome google-chrome-stable brave-browser epiphany':
    opens(
      '-new-window -new-tab --new-tab --private-window --incognito --start-maximized --no-first-run --window-size= --kiosk',
    ),
  'xterm gnome-terminal xfce4-terminal konsole lxterminal x-terminal-emulator alacritty kitty': reports(
    '! --working-directory= --maximize --title= -geometry= -fa= -fs=',
  ),
  'libreoffice soffice lowriter localc loimpress': office,
  'xdg-open open exo-open': openAnything,
  gio: subcommands('', {
    open: openAnything,
    'info list': harmless,
    'trash remove': asks('deletes', 'deletes files', 'files'),
  }),
  'xwininfo xdpyinfo xlsclients notify-send glxinfo': harmless,
  'xdg-user-dir': (call) => {
    call.output = [`${call.surroundings.reach.home}/${ANY}`];
  },
  xset: subcommands('-q', { '- q': harmless }, configures),
  xprop: reports('! -root -id= -name= -notype', drives, 9),
  xrandr: reports('-q --query --current --verbose --listmonitors --listactivemonitors', configures),
  wmctrl: reports('-lpGxdm -a=', drives),
  xdotool: (call) => {
    const texts = call.args.map((arg) => arg.text);
    if (
      !QUERIES.test(texts[0] ?? '') ||
      texts.some((text) => ACTIONS.test(text.toLowerCase()) || text.includes('\uFDD1'))
    )
      drives(call);
  },
  'ydotool wtype xte xvkbd xdo xkill xmodmap xinput dbus-send gdbus busctl qdbus': drives,
  setxkbmap: (call) =>
    (call.args.length === 1 && call.args[0]?.text === '-query' ? harmless : configures)(call),
  'xclip xsel': (call) => {
    touchAll(
      call,
      'read',
      checkOptions(
        call,
        '! -selection= -sel= -t= -i -o -in -out -b -bi -ib -bo -ob --clipboard --input --output',
      ).operands,
    );
  },
  scrot: usage('-uozp -dqa=', 'overwrite'),
  import: usage('! -window=', 'overwrite'),
  'gnome-screenshot': usage('-w -d= -f> --file>'),
  'gsettings dconf': subcommands(
    '',
    { 'get read list dump list-keys list-schemas list-recursively range describe': harmless },
    configures,
  ),
  'xdg-mime xdg-settings': subcommands('', { 'query get check': harmless }, configures),
  pactl: subcommands(
    '',
    { 'list info get-sink-volume get-default-sink set-sink-volume set-sink-mute': harmless },
    configures,
  ),
  'xfconf-query': (call) => {
    if (parseOptions(call.args, '-lv -cp=').unknown.length > 0) configures(call);
  },
  'xhost xauth': asks('account', 'handles access to the display', 'session'),
};
