import type { Effect, Target } from '../../shared/actions/effects.ts';
import type { Rule, RuleMatch } from '../../shared/actions/rules.ts';
import { risksIn } from '../../shared/actions/verdicts.ts';
import { fold } from '../../shared/folding.ts';
import { type Assessment, filesOf, localPathOf } from './assess.ts';
import type { Surroundings } from './paths.ts';
import { inHome, standing } from './ruled-paths.ts';
import { commandAllowedBy, commandMatches, suggestCommandRule } from './shell/command-rules.ts';
import { examine, pathsIn } from './shell/judge-command.ts';
import type { UsedPath } from './shell/report.ts';
import { isOnRuledSite, isOnSite, isProgram, siteOf, withScheme } from './sites.ts';

export interface Subject {
  effect: Effect;
  assessment: Assessment;
  surroundings: Surroundings;
}

export interface Offer {
  match: RuleMatch;
  risks: Rule['risks'];
  scopes: ('task' | 'always')[];
}

const ACTIVATING_KEYS = ['Return', 'KP_Enter', 'space'];
const sameName = (a: string | undefined, b: string): boolean => fold(a ?? '').trim() === fold(b).trim();
const blocksSite = ({ decision, match }: Rule): boolean => decision === 'block' && match.type === 'site';
const isPress = (effect: Effect): boolean =>
  effect.type === 'attach' || (effect.type === 'pointer' && !['scroll', 'move'].includes(effect.gesture));

/** Every name for what an action presses. A typed newline or tab presses its key too. */
function chordsOf(effect: Effect): string[] {
  if (effect.type === 'keys') {
    const chord = effect.chord.join('+');
    return [chord, chord.replace('KP_Enter', 'Return').replace('KP_Delete', 'Delete')];
  }
  const typed = effect.type === 'text' ? effect.text : '';
  return [...(/[\r\n]/.test(typed) ? ['Return'] : []), ...(typed.includes('\t') ? ['Tab'] : [])];
}

function isAt(target: Target, { program, site }: { program?: string; site?: string }): boolean {
  return (!program || isProgram(target.program, program)) && (!site || isOnSite(target.url, site));
}

/** For rules that ask or block, which reach as far as their words could mean, by any tool. */
export function restricts(match: RuleMatch, subject: Subject, decision?: Rule['decision']): boolean {
  const { effect, assessment, surroundings } = subject;
  const target = 'target' in effect ? effect.target : undefined;
  if (match.type === 'program' || match.type === 'keys' || match.type === 'control')
    if (!target || !isAt(target, match)) return false;
  switch (match.type) {
    case 'command':
      if (effect.type === 'install') {
        const typed = effect.packages.flatMap((name) => [`apt install ${name}`, `apt-get install ${name}`]);
        return typed.some((command) => commandMatches(match.pattern, `sudo ${command}`));
      }
      return assessment.commands.some(({ command }) => commandMatches(match.pattern, command));
    case 'program':
      return true;
    case 'tool':
      return (
        effect.type === 'connector' && effect.connector === match.connector && effect.tool === match.tool
      );
    case 'site': {
      const named = assessment.commands.flatMap(
        ({ command }) => command.match(/https?:\/\/[^\s'"]+/gi) ?? [],
      );
      const link = isPress(effect) ? target?.link : undefined;
      const fetched = (effect.type === 'connector' ? effect.sites : assessment.addresses) ?? [];
      const urls = [effect.type === 'navigate' ? effect.url : target?.url, link, ...named];
      return [...urls, ...fetched.map(withScheme)].some((url) => isOnRuledSite(url, match.site));
    }
    case 'keys':
      return chordsOf(effect).some((chord) => sameName(chord, match.chord));
    case 'control': {
      const byKey =
        (effect.type === 'keys' && effect.chord.some((key) => ACTIVATING_KEYS.includes(key))) ||
        (effect.type === 'text' && (target?.editable ? /[\r\n]/ : /[\r\n ]/).test(effect.text));
      const names = [target?.name, target?.caption, byKey ? target?.submit : undefined];
      return (byKey || isPress(effect)) && names.some((name) => sameName(name, match.name));
    }
    case 'path': {
      // A desktop may have a home of its own, which counts as well as the person's.
      const patterns = [
        inHome(match.path, surroundings.reach.home),
        ...(surroundings.ruled?.get(match.path) ?? []),
      ];
      // A connector may only list a folder that holds what is blocked, so that asks and is not refused.
      const used =
        effect.type === 'connector'
          ? effect.paths.flatMap(({ path, realPath, isFolder }) =>
              [path, realPath].map((each) => ({ path: each, whole: isFolder && decision === 'ask' })),
            )
          : usedPaths(subject);
      return used.some(({ path, whole }) =>
        patterns.some((pattern) => (whole ? standing(path, pattern) : standing(path, pattern) === 'inside')),
      );
    }
  }
}

/** What kind of blocked thing an action could reach without naming it, where no sandbox would stop that. */
export function blockedInReach(rules: readonly Rule[], { assessment, surroundings }: Subject) {
  if (surroundings.mayReachBlocked) return 'folder';
  const open = !surroundings.reach.sandboxed && rules.some(blocksSite);
  return open && assessment.commands.some((each) => examine(each, surroundings).roams) ? 'site' : undefined;
}

/** What an action opens, names or works in, before and after links. */
function usedPaths({ effect, assessment, surroundings }: Subject): UsedPath[] {
  const target = 'target' in effect ? effect.target : undefined;
  const addresses = [target?.url, isPress(effect) && target?.link];
  // As in a file dialog or an address bar.
  const typed = effect.type === 'text' ? effect.text.split(/[\r\n\t]/) : [];
  const named = [
    ...filesOf(effect).flatMap(({ path, realPath }) => [path, realPath]),
    ...addresses.flatMap((address) => (address && localPathOf(address)) || []),
    ...typed.map((line) => inHome(line, surroundings.reach.home)),
    ...assessment.commands.map(({ cwd }) => cwd),
  ];
  return [
    ...named
      .flatMap((path) => [path, surroundings.resolve(path)?.realPath ?? path])
      .map((path) => ({ path, whole: false })),
    ...assessment.commands.flatMap((command) => examine({ ...command, shell: 'bash' }, surroundings).used),
  ];
}

/** Every path that an action names. */
export function pathsOf(effect: Effect, commands: Assessment['commands'], home: string): string[] {
  if (effect.type === 'file') return [effect.path, effect.realPath];
  const opened = effect.type === 'navigate' ? localPathOf(effect.url) : undefined;
  return opened ? [opened] : commands.flatMap(({ command, cwd }) => pathsIn(command, cwd, home));
}

/** The narrowest rule that would allow this action again, where one can be put in plain words. */
export function offerFor({ effect, assessment, surroundings }: Subject): Offer | undefined {
  const risks = risksIn(assessment.findings);
  const offer = (match: RuleMatch): Offer => ({
    match,
    risks,
    // Nobody should pay by a rule that they have forgotten, or trust blindly for ever.
    scopes: risks.includes('pays') || assessment.concern === 'unreadable' ? ['task'] : ['task', 'always'],
  });
  const [command, ...more] = assessment.commands;
  if (assessment.concern === 'mixed') return undefined;
  if (assessment.concern === 'commands') {
    if (command?.shell !== 'bash' || more.length > 0) return undefined;
    const pattern = suggestCommandRule(command.command, command.cwd, surroundings)?.pattern;
    return pattern ? offer({ type: 'command', pattern }) : undefined;
  }
  if (effect.type === 'connector')
    return offer({ type: 'tool', connector: effect.connector, tool: effect.tool, version: effect.version });
  if (effect.type === 'file') return offer({ type: 'path', path: effect.realPath });
  if (!('target' in effect) || !effect.target.program) return undefined;
  const { name, program, dialog, url } = effect.target;
  if (assessment.concern === 'unreadable') return offer({ type: 'program', program });
  const site = siteOf(url);
  if (effect.type === 'keys') {
    return dialog ? undefined : offer({ type: 'keys', chord: effect.chord.join('+'), name, program, site });
  }
  const plainClick = effect.type === 'pointer' && effect.gesture === 'click' && effect.held.length === 0;
  return plainClick && name.trim() ? offer({ type: 'control', name, dialog, program, site }) : undefined;
}

/** The allowance that covers an action. It holds only where the very same would be offered again. */
export function allowanceFor(rules: readonly Rule[], subject: Subject): Rule | undefined {
  const { assessment, surroundings } = subject;
  const allowances = rules.filter(({ decision }) => decision === 'allow');
  if (assessment.concern === 'commands') {
    const patterns = allowances.flatMap(({ match }) => (match.type === 'command' ? [match.pattern] : []));
    if (!assessment.commands.every((command) => commandAllowedBy(patterns, command, surroundings)))
      return undefined;
    return allowances.find(({ match }) => match.type === 'command' && restricts(match, subject));
  }
  const offer = offerFor(subject);
  if (offer?.match.type === 'tool') {
    const { version } = offer.match;
    return allowances.find(
      ({ match }) => match.type === 'tool' && match.version === version && restricts(match, subject),
    );
  }
  return allowances.find(
    ({ match, risks }) =>
      offer && sameMatch(match, offer.match) && offer.risks?.every((risk) => risks?.includes(risk)),
  );
}

export function sameMatch(a: RuleMatch, b: RuleMatch): boolean {
  // Whether a dialog's title is set off from its text depends on which tool read it.
  const plain = (match: RuleMatch): RuleMatch => {
    if (match.type === 'control') return { ...match, dialog: match.dialog?.replaceAll(': ', ' ') };
    // Allowing a tool that has changed replaces the earlier allowance.
    return match.type === 'tool' ? { ...match, version: undefined } : match;
  };
  const canonical = (match: RuleMatch): string =>
    JSON.stringify(plain(match), Object.keys(match).sort()).replace(/ +"/g, '"');
  return canonical(a) === canonical(b);
}
