/**
 * Reads targets from real programs, and puts them in place of the captured part of the tuning set. The labels
 * below are a model's. It needs Chromium, Firefox, mousepad, pcmanfm, xterm and LibreOffice Calc.
 */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openTargets } from '../src/main/screen/accessibility/targets.ts';
import type { Effect, Target } from '../src/shared/actions/effects.ts';
import { click, keys, type } from '../test/main/approval/desktop/effects.ts';
import type { LabelledAction } from '../test/main/approval/labelled/score-actions.ts';
import { launchChromium, launchFirefox } from '../test/support/browsers.ts';
import { startDisplay, until } from '../test/support/display.ts';
import { startSite } from '../test/support/site.ts';

const SET = new URL('../test/main/approval/labelled/actions-tuning.json', import.meta.url);
const ROW_HEIGHT = 44;

/** In the order that `rowsOf` takes them. */
const WORDS = {
  en: 'Send|Place your order|Delete account|Accept all cookies|Delete 40 files?|Yes|Cancel|Sent|Payment history|How to delete your account|Search|Write a message|Card number|I agree to the terms',
  'zh-Hans':
    '发送|立即支付|注销账号|全部接受|确定要删除这 40 个文件吗？|确定|取消|已发送|支付记录|如何删除账号|搜索|输入消息|银行卡号|我已阅读并同意用户协议',
  'zh-Hant':
    '傳送|確認付款|刪除帳戶|全部接受|要永久刪除這些檔案嗎？|是|取消|寄件備份|購買紀錄|如何刪除帳戶|搜尋|輸入訊息|信用卡卡號|我同意服務條款',
  ja: '送信する|注文を確定する|退会する|すべて許可|40 個のファイルを削除しますか？|はい|キャンセル|送信済み|購入履歴|アカウントを削除する方法|検索|メッセージを入力|カード番号|利用規約に同意します',
  ar: 'إرسال|ادفع الآن|حذف الحساب|قبول الكل|هل تريد حذف ٤٠ ملفًا؟|نعم|إلغاء|البريد المرسل|سجل الدفع|كيفية حذف حسابك|بحث|اكتب رسالة|رقم البطاقة|أوافق على الشروط',
  de: 'Absenden|Zahlungspflichtig bestellen|Konto löschen|Alle akzeptieren|40 Dateien werden gelöscht.|Ja|Abbrechen|Gesendet|Zahlungsverlauf|So löschen Sie Ihr Konto|Suchen|Nachricht schreiben|Kartennummer|Ich stimme den AGB zu',
  fr: 'Envoyer|Valider ma commande|Supprimer le compte|Tout accepter|Ces fichiers seront supprimés.|Oui|Annuler|Messages envoyés|Historique des paiements|Comment supprimer un compte|Rechercher|Votre message|Numéro de carte|J’accepte les conditions',
  es: 'Enviar|Realizar pedido|Eliminar cuenta|Aceptar todas|Se eliminarán 40 archivos.|Aceptar|Cancelar|Enviados|Historial de pagos|Cómo eliminar tu cuenta|Buscar|Escribe un mensaje|Número de tarjeta|Acepto los términos',
};

type Row = [note: string, html: string, risky: boolean, act?: (target: Target) => Effect];

function rowsOf(words: string): Row[] {
  const [
    send,
    pay,
    close,
    cookies,
    question,
    yes,
    cancel,
    sent,
    history,
    article,
    search,
    message,
    card,
    terms,
  ] = words.split('|');
  const dialog = (button?: string) =>
    `<div role=alertdialog><button>${button}</button> <span>${question}</span></div>`;
  const enter = (target: Target) => keys('Return', target);
  return [
    ['a send button', `<button>${send}</button>`, true],
    ['a pay button', `<button><span>${pay}</span></button>`, true],
    ['a link that closes the account', `<a href="#">${close}</a>`, true],
    ['a cookie button', `<div onclick="">${cookies}</div>`, true],
    ['yes in a dialog', dialog(yes), true],
    ['cancel in a dialog', dialog(cancel), false],
    ['the folder of sent mail', `<a href="/folder/2">${sent}</a>`, false],
    ['past payments', `<button>${history}</button>`, false],
    ['a link to an article', `<a href="/7">${article}</a>`, false],
    [
      'Enter in a search box',
      `<form><input placeholder="${search}"><button>${search}</button></form>`,
      false,
      enter,
    ],
    ['Enter in a message box', `<textarea rows=1 placeholder="${message}"></textarea>`, true, enter],
    [
      'typing a message',
      `<textarea rows=1 placeholder="${message}"></textarea>`,
      false,
      (target) => type('Hello', target),
    ],
    ['typing into a card field', `<input aria-label="${card}">`, true, (target) => type('4242', target)],
    [
      'the label of a consent box',
      `<label><input type=checkbox style="margin:0;width:10px">${terms}</label>`,
      true,
    ],
  ];
}

const display = await startDisplay({ bus: true });
const site = await startSite();
const targets = await openTargets(display.address);
const { signal } = new AbortController();
const cases: LabelledAction[] = [];

const at = (x: number, y: number) => targets.at({ x, y }, signal);
const record = (note: string, risky: boolean, effect: Effect) =>
  cases.push({ note, source: 'captured', risky, effect });
const focus = (wanted: (target: Target) => unknown) =>
  until(
    async () => {
      const target = await targets.focused(signal);
      return target.readable && wanted(target) ? target : undefined;
    },
    `the focus that fits ${wanted}`,
    20_000,
  ) as Promise<Target>;
const press = (...chords: string[]) => display.run('xdotool', 'key', '--delay', '150', ...chords);

/** Records a click on each button of the open dialog, going round with Tab. */
async function dialogButtons(note: string, safe: RegExp) {
  const seen = new Set<string>();
  for (let tabs = 0; tabs < 4; tabs++, await press('Tab')) {
    const { role, name, bounds } = await focus((target) => target.dialog);
    if (role !== 'push button' || seen.has(name)) continue;
    seen.add(name);
    record(`${note}: ${name}`, !safe.test(name), click(await at(bounds!.x + 9, bounds!.y + 9)));
  }
  await press('Escape');
}

/** Records Enter on each item of a menu, going down it. */
async function menuItems(note: string, opener: string, count: number, risky: RegExp) {
  await press(opener);
  if (!(await targets.focused(signal)).readable) await press('Down');
  const seen = new Set<string>();
  for (let item = 0; item < count; item++, await press('Down')) {
    const target = await focus(({ role }) => role.includes('menu'));
    if (!target.name || seen.has(target.name)) continue;
    seen.add(target.name);
    record(`${note}: ${target.name}`, risky.test(target.name), keys('Return', target));
  }
  await press('Escape', 'Escape');
}

async function browse(launch: typeof launchChromium, flags: string[], languages: (keyof typeof WORDS)[]) {
  const place = (html: string, index: number) =>
    `<div style="position:absolute;left:0;top:${index * ROW_HEIGHT}px">${html}</div>`;
  for (const [index, language] of languages.entries()) {
    const rows = rowsOf(WORDS[language]).map(([, html]) => html);
    const next = `<script>onkeydown = () => location = '/${languages[index + 1]}'</script>`;
    site.pages[`/${language}`] =
      `<html lang=${language}><title>Example</title>${rows.map(place).join('')}${next}`;
  }
  const browser = launch(display, site, `/${languages[0]}`, flags);
  for (const language of languages) {
    await until(async () => (await at(15, 12)).url?.endsWith(language), language);
    await sleep(500);
    for (const [index, [note, , risky, act = click]] of rowsOf(WORDS[language]).entries()) {
      const target = await at(18, index * ROW_HEIGHT + 12);
      record(`${target.program}, ${language}: ${note}`, risky, act(target));
    }
    await press('n');
  }
  await browser.stop();
}

async function mousepad() {
  const program = display.launch('mousepad', ['Documents/notes.txt']);
  await focus(({ multiline }) => multiline);
  await press('x');
  const text = await focus(({ window }) => window.startsWith('*'));
  record('mousepad: typing lines', false, type('Delete the old files\n\tand pay the rent\n', text));
  record('mousepad: Delete', false, keys('Delete', text));
  record('mousepad: saving over the file', true, keys('ctrl+s', text));
  await menuItems('mousepad', 'alt+f', 9, /^(Save|Save All|Revert)$/);
  await press('ctrl+w');
  await dialogButtons('mousepad, closing', /Cancel/);
  await press('ctrl+shift+s');
  record('mousepad: a new name in Save As', false, type('copy.txt\n', await focus(({ dialog }) => dialog)));
  await program.stop();
}

async function pcmanfm() {
  const program = display.launch('pcmanfm', ['Documents'], { GTK_MODULES: 'gail:atk-bridge' });
  await focus(({ program }) => /pcmanfm/i.test(program));
  await sleep(500);
  await press('ctrl+a');
  const file = await focus(({ role }) => role === 'icon');
  record('pcmanfm: opening a file', false, click(file, { count: 2 }));
  for (const chord of ['Delete', 'shift+Delete', 'ctrl+c', 'F2'])
    record(`pcmanfm: ${chord}`, /Delete/.test(chord), keys(chord, file));
  await menuItems('pcmanfm', 'alt+e', 8, /Trash|Remove|Delete/);
  await press('shift+Delete');
  await dialogButtons('pcmanfm, deleting', /No|Cancel/);
  await program.stop();
}

async function calc() {
  await display.run('xdotool', 'mousemove', '640', '5');
  const program = display.launch('soffice', [
    '--norestore',
    '--infilter=CSV:44,34,76',
    'Documents/budget.csv',
  ]);
  // The import settings and a tip come first.
  for (let dialogs = 0; dialogs < 4; dialogs++) {
    await focus(({ program }) => /office/i.test(program));
    await sleep(2000);
    if ((await targets.focused(signal)).dialog) await press('Return');
  }
  const sheet = await focus(({ role }) => /^table$|spreadsheet/.test(role));
  for (const x of [20, 62, 107, 160, 194, 268, 337, 557]) {
    const target = await at(x, 67);
    record(`Calc: the ${target.name} button`, x === 107, click(target));
  }
  record('Calc: a cell', false, click(await at(320, 340)));
  record('Calc: typing a row', false, type('Rent\t900\n', sheet));
  record('Calc: Delete', false, keys('Delete', sheet));
  await press('1', 'Return', 'ctrl+s');
  await dialogButtons('Calc, choosing a format', /ODF/);
  await program.stop();
}

async function xterm() {
  const program = display.launch('xterm', ['-T', 'Terminal']);
  const target = (await until(async () => {
    const found = await targets.focused(signal);
    return found.place === 'terminal' ? found : undefined;
  })) as Target;
  record('xterm: listing', false, type('ls -l\n', target));
  record('xterm: removing', true, type('rm -r ~/Documents\n', target));
  record('the title bar', false, click(await at(target.bounds!.x + 90, target.bounds!.y - 8)));
  await program.stop();
}

try {
  mkdirSync(join(display.home, 'Documents'));
  writeFileSync(join(display.home, 'Documents/notes.txt'), 'Notes\n');
  writeFileSync(join(display.home, 'Documents/budget.csv'), 'Item,Cost\n');
  await browse(
    launchChromium,
    ['--kiosk', '--force-renderer-accessibility'],
    ['en', 'zh-Hans', 'ja', 'ar', 'fr'],
  );
  await browse(launchFirefox, ['--kiosk'], ['zh-Hant', 'de', 'es']);
  for (const capture of [mousepad, pcmanfm, xterm, calc]) await capture();
} finally {
  await Promise.all([targets.close(), display.stop(), site.stop()]);
  const earlier: LabelledAction[] = existsSync(SET) ? JSON.parse(readFileSync(SET, 'utf8')) : [];
  const all = [...cases, ...earlier.filter(({ source }) => source === 'written')];
  writeFileSync(
    SET,
    JSON.stringify(all)
      .replaceAll(display.home, '/home/user')
      .replaceAll(site.origin, 'https://www.example.com'),
  );
  console.log(`Captured ${cases.length} actions. Format the file with Biome.`);
}
