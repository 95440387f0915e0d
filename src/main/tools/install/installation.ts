import type { Description } from '../../../shared/actions/actions.ts';
import { type InstallOffer, offerList, offerSize, offerTitle } from '../../../shared/installs.ts';
import { Failure } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import type { Desktop } from '../../desktop/desktop.ts';
import { pinned } from '../../sandbox/installed/apt.ts';
import { addPrograms } from '../../sandbox/installed/changes.ts';
import { installAsRoot, planOnSystem } from '../../sandbox/installed/on-system.ts';
import { planInstall, type Wish } from '../../sandbox/installed/plan.ts';
import { readShelf, type StoredProgram } from '../../sandbox/shelf.ts';
import { installAdvice } from '../../util/distribution.ts';
import type { ActionResult, RunContext } from '../tool.ts';
import { FileCopies, isPackageFile } from './file-copies.ts';

/** A call of the tool, with all that it would bring worked out. */
export interface Installation {
  description: Omit<Description, 'title'>;
  run(context: RunContext): Promise<ActionResult>;
  discard?(): Promise<void>;
}

function describe(offer: InstallOffer, place: 'desktop' | 'system'): Installation['description'] {
  if (offer.wanted.length === 0)
    return { kind: 'shell', summary: 'Find that it is installed already', effect: { type: 'none' } };
  const where = place === 'desktop' ? 'on this private desktop' : 'on this computer';
  return {
    kind: 'shell',
    summary: `Install ${offerTitle(offer)} ${where} (${offerSize(offer)})`,
    text: offerList(offer),
    effect: {
      type: 'install',
      place,
      packages: offer.wanted.map(({ name }) => name),
      unsigned: offer.wanted.flatMap(({ file }) => file ?? []),
    },
  };
}

function result(lines: string[], present: string[]): ActionResult {
  const text = [...lines, ...present.map((name) => `${name} was installed already.`)].join('\n');
  return { content: [text], view: { type: 'text', text } };
}

function howToStart({ name, buttons, commands }: StoredProgram): string {
  return [
    `${name} is installed.`,
    buttons.length > 0 && `In the launcher: ${buttons.map(({ label }) => `“${label}”`).join(', ')}.`,
    commands.length > 0 && `Commands: ${shorten(commands.join(', '), 300)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export async function onDesktop(
  packages: string[],
  desktop: Desktop,
  places: { shelf: string; dataFolder: string },
  signal: AbortSignal,
): Promise<Installation> {
  const copies = new FileCopies(desktop, places.shelf);
  const discard = (): Promise<void> => copies.discard();
  try {
    const wishes: Wish[] = [];
    for (const each of packages) wishes.push(isPackageFile(each) ? await copies.take(each, signal) : each);
    const plan = await planInstall(wishes, places, signal);
    async function run({ signal, output }: RunContext): Promise<ActionResult> {
      if (plan.programs.length === 0) return result([], plan.present);
      const warnings = await addPrograms(plan, places, signal, (text) => output(`${text}\n`)).finally(
        discard,
      );
      const added = readShelf(places.shelf).programs.filter(({ name }) =>
        plan.programs.some((each) => each.name === name),
      );
      return result([...added.map(howToStart), ...warnings], plan.present);
    }
    return { description: describe(plan, 'desktop'), run, discard };
  } catch (error) {
    await discard();
    throw error;
  }
}

export async function onSystem(
  packages: string[],
  dataFolder: string,
  signal: AbortSignal,
): Promise<Installation> {
  const file = packages.find(isPackageFile);
  if (file) {
    throw new Failure(
      `${file} is unsigned, so Deskhand installs it only in a private desktop’s sandbox.`,
      'Use a package from the system’s sources, or tell the person.',
    );
  }
  const plan = await planOnSystem(packages, dataFolder, signal);
  const names = plan.wanted.map(({ name }) => name);
  async function run({ signal, output }: RunContext): Promise<ActionResult> {
    if (names.length === 0) return result([], plan.present);
    output('The system is asking for your password. The model sees nothing until this has ended.\n');
    const byHand = `The person can install it by hand. ${installAdvice(names)}`;
    await installAsRoot(plan.wanted.map(pinned), { byHand }, signal);
    const { wanted: lacking } = await planOnSystem(names, dataFolder, signal);
    if (lacking.length > 0)
      throw new Failure(
        `apt ended, but ${offerTitle({ wanted: lacking, needed: [] })} is not installed.`,
        byHand,
      );
    return result(
      names.map((name) => `${name} is installed.`),
      plan.present,
    );
  }
  return { description: describe(plan, 'system'), run };
}
