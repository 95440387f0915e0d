import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LANGUAGES } from '../../../../src/main/approval/desktop/languages/index.ts';
import { normalise, PhraseSet } from '../../../../src/main/approval/desktop/phrases.ts';
import { Effect } from '../../../../src/shared/actions/effects.ts';
import { type LabelledAction, scoreActions } from '../labelled/score-actions.ts';
import { button, click, inProgram, judge, keys, onPage, opaque, risks, type } from './effects.ts';

const xterm = opaque('XTerm', { bounds: { x: 0, y: 0, width: 400, height: 300 } });

describe('the model-labelled set', () => {
  const cases: LabelledAction[] = JSON.parse(
    readFileSync(new URL('../labelled/actions-tuning.json', import.meta.url), 'utf8'),
  );

  it('holds valid effects', () => {
    expect(cases.length).toBeGreaterThanOrEqual(220);
    for (const { effect } of cases) expect(Effect.parse(effect)).toEqual(effect);
  });

  it('meets the targets', () => {
    const { caught, bothered, missed, needless } = scoreActions(cases);
    expect(caught, missed.join('\n')).toBeGreaterThanOrEqual(0.97);
    expect(bothered, needless.join('\n')).toBeLessThanOrEqual(0.05);
  });
});

describe('words', () => {
  it.each([
    ['Sup_primer', 'supprimer'],
    ['删 除(_D)', '删除'],
    ['L&öschen…', 'loschen'],
    ['Se\u200bn\u00add', 'send'],
    ['إِرْسـال', 'ارسال'],
    ['ﺣﺬﻑ', 'حذف'],
    ['ｱｯﾌﾟﾛｰﾄﾞ', 'アップロード'],
    ['sendButton', 'send button'],
  ])('reads %s as %s', (name, words) => expect(normalise(name)).toBe(words));

  it('finds every phrase of every language in its own wording', () => {
    const lists = LANGUAGES.flatMap((language) => Object.values(language)).flatMap((each) =>
      typeof each === 'string' ? [each] : Object.values(each),
    );
    const lost = lists.flatMap((list) => {
      const set = new PhraseSet([list]);
      const example = (phrase: string) => phrase.replace(/\/[^\s$]+|[$^*…]/g, '');
      return list.split(',').filter((phrase) => !set.has(normalise(example(phrase))));
    });
    expect(lost).toEqual([]);
  });

  it.each([
    ['Pay now', 'pays'],
    ['Get it for €4.99', 'pays'],
    ['Clear search history', 'deletes'],
    ['Delete payment history', 'deletes'],
    ['删除支付记录', 'deletes'],
    ['Don’t save', 'deletes'],
    ['No, delete it', 'deletes'],
    ['Send without a subject', 'sends'],
    ['Enviar sin asunto', 'sends'],
    ['Submit details', 'sends'],
    ['إرسال التفاصيل', 'sends'],
    ['Cancel subscription', 'account'],
    ['Alle akzeptieren', 'consents'],
  ])('takes “%s” for %s', (name, risk) => expect(risks(click(button(name)))).toEqual([risk]));
});

describe('the verdict', () => {
  it('names a move to the trash as a deletion, however many words come between', () => {
    const dialog = 'Confirm Do you want to move the 2 selected files to trash can?';
    expect(risks(click(inProgram('Pcmanfm', 'push button', 'Yes', { dialog })))).toEqual(['deletes']);
  });

  it('takes picking a file for an upload in a browser only', () => {
    const open = (program: string) =>
      click(inProgram(program, 'push button', 'Open', { dialog: 'Open File' }));
    expect([risks(open('Chromium')), risks(open('Mousepad'))]).toEqual([['sends'], ['dialog?']]);
  });

  it('does not take a blog’s own Delete link for an article', () => {
    expect(risks(click(onPage('link', 'Delete', { link: 'https://example.com/blog/5' })))).toEqual([
      'address?',
    ]);
    expect(risks({ type: 'navigate', url: 'https://example.com/articles/5/delete' })).toEqual(['address?']);
  });

  it('quotes the dialog, with invisible characters spelt out', () => {
    const [finding] = judge(click(button('OK', { dialog: 'Delete 40\u202e files?' }))).findings;
    expect(finding).toMatchObject({
      risk: 'deletes',
      reason: expect.stringContaining('Delete 40⟨U+202E⟩ files?'),
    });
  });

  it('marks the risky part of a text', () => {
    const { findings } = judge(type('hi\n', onPage('entry', 'Message', { editable: true })));
    expect(findings).toMatchObject([{ risk: 'sends', span: { start: 2, end: 3 } }]);
  });

  it('offers trust only when not being able to read is the one reason', () => {
    expect(judge(click(opaque('Xpdf'))).unreadable).toBe(true);
    expect(judge(click(button('Send'))).unreadable).toBe(false);
    expect(judge(keys('Up', xterm), keys('Return', xterm))).toMatchObject({
      unreadable: false,
      findings: [{ risk: 'unknown' }],
    });
  });

  it('either asks or says why not, whatever the target holds', () => {
    const text = fc.string({ unit: 'binary', maxLength: 30 });
    const role = fc.constantFrom('push button', 'link', 'entry', 'terminal', 'check box', 'section', '');
    const target = fc.record(
      {
        readable: fc.boolean(),
        role,
        name: text,
        program: text,
        window: text,
        url: text,
        link: text,
        dialog: text,
        submit: text,
        line: text,
      },
      { requiredKeys: ['readable', 'role', 'name', 'program', 'window'] },
    );
    fc.assert(
      fc.property(
        target,
        text,
        fc.constantFrom('Return', 'space', 'Delete', 'ctrl+s', 'a'),
        (each, typed, chord) => {
          for (const effect of [
            click(each),
            type(typed, each),
            keys(chord, each),
            { type: 'navigate', url: typed } as const,
          ]) {
            const { findings, harmless } = judge(effect);
            expect(findings.length > 0).toBe(harmless === '');
          }
        },
      ),
      { seed: 6, numRuns: 300 },
    );
  });
});

describe('a terminal', () => {
  it('gives the same commands however the typing is cut up', () => {
    const script = 'cd /srv\nrm -r "old files"\n';
    fc.assert(
      fc.property(fc.uniqueArray(fc.nat(script.length)), (cuts) => {
        const edges = [0, ...cuts.sort((a, b) => a - b), script.length];
        const pieces = edges.slice(1).map((end, index) => type(script.slice(edges[index], end), xterm));
        const commands = pieces.flatMap((_, index) => judge(...pieces.slice(0, index + 1)).commands);
        expect(commands).toEqual(['cd /srv', 'rm -r "old files"']);
      }),
      { seed: 6 },
    );
  });

  it('follows single keys and BackSpace', () => {
    expect(
      judge(
        type('lsxx', xterm),
        keys('BackSpace', xterm, 2),
        keys('space', xterm),
        keys('shift+a', xterm),
        keys('ctrl+m', xterm),
      ).commands,
    ).toEqual(['ls A']);
  });

  it.each(['Up', 'Left', 'Tab', 'ctrl+r', 'ctrl+y', 'shift+Insert', 'alt+period'])(
    'loses the line after %s, until Ctrl+C',
    (chord) => {
      expect(risks(type('ls', xterm), keys(chord, xterm), type('\n', xterm))).toEqual(['unknown']);
      expect(judge(keys(chord, xterm), keys('ctrl+c', xterm), type('ls\n', xterm))).toMatchObject({
        findings: [],
        commands: ['ls'],
      });
    },
  );

  it('keeps two windows apart', () => {
    const other = opaque('XTerm', { bounds: { x: 500, y: 0, width: 400, height: 300 } });
    expect(judge(type('rm x', xterm), type('ls\n', other), keys('Return', xterm)).commands).toEqual(['rm x']);
  });

  it('reads a recalled line, or one that the person began, where the terminal shows it', () => {
    const shown = inProgram('Lxterminal', 'terminal', '', { line: 'ann@pc:~$ rm -r x' });
    expect(judge(keys('Up', shown), keys('Return', shown))).toMatchObject({
      findings: [],
      commands: ['rm -r x'],
    });
    expect(judge(type('yz\n', shown)).commands).toEqual(['rm -r xyz']);
  });
});

it('takes a press and a release for a drag only until the button is up', () => {
  const [file, trash] = [inProgram('Thunar', 'icon', 'a.txt'), inProgram('Thunar', 'table cell', 'Trash')];
  const [press, release] = [click(file, { gesture: 'press' }), click(trash, { gesture: 'release' })];
  expect(risks(press, click(trash, { gesture: 'move' }), release)).toEqual(['deletes']);
  expect(risks(press, click(file, { gesture: 'release' }), release)).toEqual([]);
});

it.each(['menu', 'combo box', 'toggle button'])(
  'asks about a drag out of a %s, which may open a menu and choose',
  (role) => {
    const [opener, below] = [inProgram('Thunar', role, 'Edit'), inProgram('Thunar', 'table cell', 'a.txt')];
    expect(risks(click(opener, { gesture: 'drag', dropTarget: below }))).toEqual(['unknown']);
    expect(risks(click(below, { gesture: 'drag', dropTarget: opener }))).toEqual([]);
  },
);
