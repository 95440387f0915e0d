import { isProgramFile } from '../../../files/sensitive-paths.ts';
import type { Judge, Programs } from '../call.ts';
import { asks, checkOptions, harmless, reports, subcommands, unknown, usage } from '../options.ts';
import { checkAddress } from './network.ts';

const drives = asks('unknown', 'acts on the screen, where Deskhand cannot check the target', 'always');
const configures = asks('account', 'changes the desktop’s settings', 'session');

/** Opening a window is harmless: what is then done in it is judged click by click. */
const opens: Judge = (call) => {
  const listing = `! --new-window -new-window --new-tab -new-tab --private-window --incognito --start-maximized --no-first-run
    --window-size= --kiosk --no-splash --writer --calc --impress --draw --norestore --nologo --view`;
  // Some editors take what is piped in as keystrokes.
  if (call.input) unknown(call);
  for (const arg of checkOptions(call, listing).operands) {
    if (arg.text.startsWith('+')) unknown(call);
    else if (!/^[a-z][\w+.-]*:/i.test(arg.text)) call.touch('read', arg);
    else if (!arg.text.startsWith('about:')) checkAddress(call, arg);
  }
};

export const openAnything: Judge = (call) => {
  if (call.args.some(({ text }) => isProgramFile(text)))
    call.ask('unknown', 'Opening a program may run or install it.');
  opens(call);
};

/** The programs that need the screen. */
export const desktop: Programs = {
  [`gedit gnome-text-editor mousepad kate kwrite pluma xed leafpad featherpad geany code codium subl nano vi vim nvim
    nautilus thunar dolphin nemo caja pcmanfm evince okular atril xpdf mupdf zathura eog eom ristretto gwenview feh
    gimp inkscape krita pinta blender vlc mpv totem audacity rhythmbox thunderbird evolution gnumeric abiword meld
    gnome-calculator galculator kcalc xcalc xclock xeyes gnome-control-center gnome-system-monitor file-roller
    firefox firefox-esr chromium chromium-browser google-chrome google-chrome-stable brave-browser epiphany
    libreoffice soffice lowriter localc loimpress`]: opens,
  'xdg-open open exo-open': openAnything,
  'xterm gnome-terminal xfce4-terminal konsole lxterminal x-terminal-emulator alacritty kitty': reports(
    '! --working-directory= --maximize --title= -geometry= -fa= -fs=',
  ),
  gio: subcommands('', { open: openAnything, 'trash remove': asks('deletes', 'deletes files', 'files') }),
  'xwininfo xdpyinfo xlsclients notify-send glxinfo xdg-user-dir': harmless,
  xprop: reports('! -root -id= -name= -notype', drives, 9),
  wmctrl: reports('-lpGxdm -a=', drives),
  xdotool: (call) => {
    const acts = /^(key|type$|click|mouse|window|exec$|behave|set_|selectwindow)|\uFDD1/i;
    const looks = /^(search|get[a-z_]+|version)$/.test(call.args[0]?.text ?? '');
    if (!looks || call.args.some(({ text }) => acts.test(text))) drives(call);
  },
  'ydotool wtype xte xvkbd xdo xkill xmodmap xinput dbus-send gdbus busctl qdbus': drives,
  'xclip xsel': usage(
    '! -selection= -sel= -t= -i -o -in -out -b -bi -ib -bo -ob --clipboard --input --output',
    'read',
  ),
  'scrot import gnome-screenshot': usage('-uozp -dq=', 'overwrite'),
  xrandr: reports('-q --query --current --listmonitors', configures),
  'gsettings dconf xdg-mime xdg-settings xset setxkbmap pactl xfconf-query xhost xauth': subcommands(
    '',
    { 'get read query q': harmless },
    configures,
  ),
};
