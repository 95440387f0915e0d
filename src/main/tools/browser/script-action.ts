import { Failure } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import { CLIPPED, sliceWhole } from '../shell/clip.ts';
import type { Action, RunContext } from '../tool.ts';
import { elementAction } from './element-action.ts';
import { secretsIn } from './page-secrets.ts';
import type { Tab } from './tab.ts';
import type { Visit } from './visit.ts';

const LONGEST_VALUE = 8000;
const RUN_MS = 20_000;

const cut = (text: string): string =>
  text.length > LONGEST_VALUE ? sliceWhole(text, 0, LONGEST_VALUE) + CLIPPED : text;

/** As in a console, the last value counts. `return` and `await` work too. */
async function evaluate(
  { browser, page }: Tab,
  source: string,
  { signal, redact }: RunContext,
): Promise<string> {
  const cdp = await browser.session(page);
  const run = (expression: string, replMode: boolean) =>
    cdp.send('Runtime.evaluate', {
      expression,
      replMode,
      awaitPromise: true,
      timeout: RUN_MS,
      objectGroup: 'script',
    });
  const end = (): void => void cdp.send('Runtime.terminateExecution').catch(() => {});
  signal.addEventListener('abort', end);
  try {
    let { result, exceptionDetails: fault } = await run(source, true);
    // It was not run at all then.
    if (!fault?.stackTrace && /^SyntaxError: Illegal return/.test(fault?.exception?.description ?? ''))
      ({ result, exceptionDetails: fault } = await run(`(async () => {${source}\n})()`, false));
    if (!fault && result.objectId)
      ({ result, exceptionDetails: fault } = await cdp.send('Runtime.callFunctionOn', {
        objectId: result.objectId,
        functionDeclaration: `${inWords}`,
        arguments: [{ objectId: result.objectId }],
        awaitPromise: true,
      }));
    if (fault)
      throw new Failure(
        `The script threw ${shorten(redact(fault.exception?.description ?? `${fault.exception?.value}`), 500)}`,
      );
    const value = result.unserializableValue ?? result.value;
    return value === undefined ? 'It ran, and gave no value.' : `It gave: ${cut(redact(`${value}`))}`;
  } finally {
    signal.removeEventListener('abort', end);
    cdp.send('Runtime.releaseObjectGroup', { objectGroup: 'script' }).catch(() => {});
  }
}

/** Runs in the page. */
async function inWords(given: unknown): Promise<string | undefined> {
  const value = await (typeof given === 'function' ? given() : given);
  if (typeof value !== 'object') return value;
  return JSON.stringify(value, (_, each) => {
    if (each instanceof Node) return each.textContent;
    return typeof each === 'object' && each?.[Symbol.iterator] ? [...each] : each;
  });
}

export function scriptAction(visit: Visit, source: string): Action {
  const title = 'Run a script';
  let nearSecrets = false;
  const action = elementAction(visit, {
    title,
    on: 'the page',
    purpose: 'as is',
    quiet: true,
    words: () => ({ title, summary: 'Run a script in the page', text: source }),
    effect: (target) => ({ type: 'script', source, target, nearSecrets: nearSecrets || undefined }),
    act: ({ tab }, context) => evaluate(tab, source, context),
  });
  return {
    ...action,
    async describe(signal) {
      const { stored, hasPassword } = await secretsIn(visit, await visit.tab(signal), signal);
      nearSecrets = hasPassword || stored.length > 0;
      return action.describe(signal);
    },
    withText: (script) => ({ script }),
  };
}
