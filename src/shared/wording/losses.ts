import type { Loss } from '../losses.ts';
import { counted } from '../text.ts';

const SETTING_NAMES: Record<string, string> = {
  desktop: 'Desktop and network',
  approval: 'Approval',
  reviewer: 'Reviewer',
  model: 'Model',
  effort: 'Effort',
  maxSteps: 'Step limit',
  maxCost: 'Cost limit',
  toolsOff: 'Tools',
  capture: 'Screen capture',
  input: 'Mouse and keys',
  provider: 'Provider',
  bedrock: 'Amazon Bedrock',
  vertex: 'Google Vertex AI',
  foundry: 'Microsoft Foundry',
  local: 'Local model',
  baseUrl: 'Base URL',
  baseUrlRefused: 'Base URL',
  eventCommand: 'Command for events',
  theme: 'Theme',
  parallel: 'Tasks at once',
  toolPlaces: 'Where tools run',
  retentionDays: 'Delete old sessions',
  welcomed: 'First run',
};

const NOUNS: Record<string, [one: string, many?: string]> = {
  rules: ['rule'],
  routines: ['routine'],
  'routine-pictures': ['picture of a routine', 'pictures of routines'],
  schedules: ['schedule'],
  connectors: ['connector'],
  memories: ['memory', 'memories'],
  skills: ['review of a skill', 'reviews of skills'],
  losses: ['notice of an earlier loss', 'notices of earlier losses'],
};

const UNKNOWN = {
  documents: 'rules, settings, routines, schedules, memories, connectors',
  tasks: 'queued tasks',
  sessions: 'sessions',
};

function lineOf(loss: Loss): string | undefined {
  switch (loss.type) {
    case 'database':
    case 'unknown':
      return undefined;
    case 'document':
      if (loss.collection !== 'settings') return undefined;
      return `The setting “${SETTING_NAMES[loss.name] ?? loss.name}” is back at its default. Choose it again in Settings.`;
    case 'tasks':
      return `Lost: ${counted(loss.count, 'queued task')}.`;
    case 'sessions':
      return `Lost: ${counted(loss.count, 'session')}.`;
    case 'titles':
      return `Lost: any name that you gave to ${counted(loss.count, 'session')}.`;
    case 'events':
      return `Part of the session “${loss.title}” (${loss.session}) is lost, so it cannot be continued.`;
  }
}

/** What happened, a line for each thing that was lost, and where the damaged files are. */
export function describeLosses(losses: readonly Loss[]): { cause: string; lines: string[]; kept: string[] } {
  const files = losses.filter((loss) => loss.type === 'database');
  const collections = losses.flatMap((loss) =>
    loss.type === 'document' && loss.collection !== 'settings' ? loss.collection.replace(/\/.*/s, '') : [],
  );
  const unknown = new Set(losses.flatMap((loss) => (loss.type === 'unknown' ? UNKNOWN[loss.of] : [])));
  const lines = [
    ...(unknown.size > 0 ? [`Any of these may be missing: ${[...unknown].join(', ')}.`] : []),
    ...[...Map.groupBy(collections, (name) => name)].map(
      ([name, { length }]) => `Lost: ${counted(length, ...(NOUNS[name] ?? ['other record']))}.`,
    ),
    ...new Set(losses.flatMap((loss) => lineOf(loss) ?? [])),
  ];
  const kept = files.flatMap(({ keptAs }) => (keptAs ? `The damaged file is kept as ${keptAs}.` : []));
  if (files.length === 0) return { cause: 'Some stored data cannot be read.', lines, kept };
  if (kept.length === 0)
    return { cause: 'The database had been removed, so a new one was begun.', lines, kept };
  const outcome = lines.length === 0 ? 'Nothing was lost.' : 'All that could be read was saved.';
  return { cause: `The database was damaged, and has been rebuilt. ${outcome}`, lines, kept };
}

/** The same for a terminal. */
export function lossText(losses: readonly Loss[]): string {
  const { cause, lines, kept } = describeLosses(losses);
  return [cause, ...[...lines, ...kept].map((line) => `  ${line}`)].join('\n');
}
