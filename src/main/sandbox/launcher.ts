import { join } from 'node:path';
import { quote } from '../util/quote.ts';
import type { App } from './apps.ts';

export const SCREEN = { width: 1280, height: 800 };

const COLOURS = {
  desk: '#33415c',
  bar: '#1b1f27',
  raised: '#323a49',
  title: '#2a303c',
  text: '#f2f4f8',
  dim: '#a9b1c0',
};

export function escapeXml(text: string): string {
  return text.replace(
    /[&<>"]/g,
    (character) => `&${{ '&': 'amp', '<': 'lt', '>': 'gt' }[character] ?? 'quot'};`,
  );
}

/** Leaves room for the open windows. */
const BUTTONS_WIDTH = 1000;
const widthOf = (apps: App[]): number => apps.reduce((sum, { label }) => sum + 50 + 7 * label.length, 0);

/** JWM's configuration: a bar with a labelled button for each program that fits and a menu of the rest, then the open windows. */
export function launcherConfig(apps: App[], scripts: string): string {
  const { desk, bar, raised, title, text, dim } = COLOURS;
  const entry = (tag: string, { id, label, icon }: App, verb = ''): string => {
    const command = escapeXml(`${quote(join(scripts, id))} >/dev/null 2>&1 </dev/null`);
    const picture = icon ? ` icon="${escapeXml(icon)}"` : '';
    return `<${tag} label="${escapeXml(label)}"${picture}>${verb}${command}</${tag}>`;
  };
  const fitting = apps.filter((_, index) => widthOf(apps.slice(0, index + 1)) <= BUTTONS_WIDTH);
  const more = apps.slice(fitting.length).map((app) => entry('Program', app));
  const buttons = fitting.map((app) => `${entry('TrayButton', app, 'exec:')}<Spacer width="12"/>`);
  if (more.length > 0) buttons.push('<TrayButton label="More programs">root:m</TrayButton>');
  const colours = (front: string, back: string): string =>
    `<Foreground>${front}</Foreground><Background>${back}</Background><Outline>${back}</Outline>`;
  const style = (name: string, attributes: string, body: string): string =>
    `<${name} ${attributes}><Font>Sans-10</Font>${body}</${name}>`;
  const flat = 'decorations="flat"';
  const active = `<Active>${colours(text, raised)}</Active>`;
  return `<?xml version="1.0"?>
<JWM>
<StartupCommand>echo ready</StartupCommand>
<Tray x="0" y="-1" width="${SCREEN.width}" height="34" autohide="off">
<Spacer width="8"/>
${buttons.join('\n')}
<Spacer width="12"/>
<TaskList maxwidth="200"/>
</Tray>
<RootMenu onroot="m" height="30">${more.join('\n')}</RootMenu>
${style('TrayStyle', flat, colours(text, bar) + active)}
${style('TaskListStyle', `${flat} list="all"`, `${colours(dim, title)}<Active>${colours(text, desk)}</Active>`)}
${style('MenuStyle', flat, colours(text, bar) + active)}
${style('WindowStyle', flat, `<Width>3</Width><Height>26</Height><Corner>0</Corner>${colours(dim, title)}<Active>${colours(text, bar)}</Active>`)}
<PopupStyle enabled="false"/>
<Desktops width="1" height="1"><Background type="solid">${desk}</Background></Desktops>
<Group><Option>centered</Option></Group>
<Group><Type>normal</Type><Option>tiled</Option></Group>
<Group><Name>^(Navigator|libreoffice)$</Name><Type>normal</Type><Option>maximized</Option></Group>
<FocusModel>click</FocusModel>
<Key key="Up">up</Key><Key key="Down">down</Key><Key key="Left">left</Key><Key key="Right">right</Key>
<Key key="Return">select</Key><Key key="Escape">escape</Key>
<Key mask="A" key="Tab">nextstacked</Key><Key mask="A" key="F4">close</Key><Key mask="A" key="F10">maximize</Key>
<Mouse context="title" button="1">move</Mouse><Mouse context="title" button="11">maximize</Mouse>
<Mouse context="title" button="3">window</Mouse><Mouse context="icon" button="1">window</Mouse>
<Mouse context="border" button="1">resize</Mouse><Mouse context="close" button="-1">close</Mouse>
<Mouse context="maximize" button="-1">maximize</Mouse><Mouse context="minimize" button="-1">minimize</Mouse>
</JWM>
`;
}
