/** Matched against the class in WM_CLASS. The first kind that fits wins. */
const KINDS = [
  [
    'terminal',
    /terminal|term$|rxvt|^(st|st-256color|konsole|yakuake|kitty|alacritty|foot|tilix|terminator|terminology|guake|tilda|sakura|kgx|putty|hyper|tabby|warp)$|wezterm|ghostty|ptyxis|gnome\.console|blackbox/i,
  ],
  [
    'launcher',
    /^(rofi|dmenu|gmrun|bbrun|fbrun|gexec|albert|synapse|kupfer)|krunner|ulauncher|appfinder|lxqt-runner/i,
  ],
  [
    'files',
    /pcmanfm|nautilus|thunar|dolphin|^(nemo|caja|files|xfe|rox|spacefm|krusader|doublecmd|xfdesktop)|filezilla|file-roller/i,
  ],
  ['mail', /thunderbird|betterbird|evolution|geary|kmail|claws|sylpheed|mailspring|^mail$/i],
  [
    'chat',
    /slack|discord|telegram|signal|^element|teams|skype|whatsapp|wechat|weixin|pidgin|hexchat|mattermost|zulip|^zoom/i,
  ],
  ['browser', /chrom|firefox|librewolf|brave|vivaldi|^opera|microsoft-edge|epiphany|falkon|^navigator$/i],
  [
    'editor',
    /office|mousepad|gedit|texteditor|text-editor|leafpad|featherpad|^(pluma|xed|kate|kwrite|geany|abiword|gnumeric|gimp|inkscape|krita|pinta|scribus|audacity)/i,
  ],
  ['calculator', /calculator|^(xcalc|kcalc|mate-calc|qalculate)/i],
] as const;

export type ProgramKind = (typeof KINDS)[number][0];

export function kindOf(program: string): ProgramKind | undefined {
  return KINDS.find(([, pattern]) => pattern.test(program))?.[0];
}
