import { expect, onTestFinished, test } from 'vitest';
import { signInNotice, signsIn, stillSigningIn } from '../../../src/main/approval/desktop/sign-in.ts';
import { calls, say, tool } from '../../support/api/index.ts';
import { until } from '../../support/display.ts';
import { withHarness } from '../../support/harness.ts';
import { startSite } from '../../support/site.ts';
import { only } from '../sandbox/support.ts';
import { click, keys, onPage, type } from './desktop/effects.ts';

const h = withHarness({ env: { DESKHAND_SECRET_PIN: 'canary-7Q2' } });

const around = { submit: 'Sign in', form: { fields: ['Email', 'Password'], password: true } };
const password = (more = {}) => onPage('password text', 'Password', { editable: true, ...around, ...more });
const button = (name: string, more = {}) => onPage('push button', name, { ...around, ...more });

test('only a form that does nothing but sign in is approved along with its password', () => {
  const covered = (more: object) => signInNotice(type('x', password(more))) !== undefined;
  for (const submit of [
    'Log in',
    'Anmelden',
    'Se connecter',
    'Iniciar sesión',
    '登录',
    'ログイン',
    'تسجيل الدخول',
  ])
    expect(covered({ submit }), submit).toBe(true);
  const others = [
    ...['Sign up', 'Change password', 'Log in and pay', 'Delete account', 'Continue', undefined].map(
      (submit) => ({ submit }),
    ),
    { dialog: 'Sign in again to delete this project.' },
    { form: { fields: ['Password', 'Repeat password'], password: true } },
    { form: { fields: ['Card number', 'Password'], password: true } },
    { form: { fields: ['Name', 'Email', 'Password'], password: true } },
    { url: undefined },
  ];
  expect(others.filter(covered)).toEqual([]);
});

test('the approval covers handing in that form by any route, and ends with that or with leaving the page', () => {
  const routes = [click(button('Sign in')), keys('Return', password()), type('\n', password())];
  expect(routes.filter((each) => !signsIn(each, password()))).toEqual([]);
  const elsewhere = click(button('Sign in', { url: 'https://other.example/' }));
  const show = click(button('Show password'));
  const others = [elsewhere, show, type('x\n', password()), keys('Return', password(), 2)];
  expect(others.filter((each) => signsIn(each, password()))).toEqual([]);
  const ending = [...routes, elsewhere, { type: 'navigate', url: 'https://www.example.com/' } as const];
  expect([...ending, show].filter((each) => stillSigningIn(each, password()))).toEqual([show]);
});

test('signing in asks once, and only a card that said so covers the button', async () => {
  const site = await startSite({
    '/': `<form onsubmit="report(pass.value); return false"><label>Email <input></label>
      <label>Password <input id=pass type=password></label><button>Sign in</button></form>`,
  });
  onTestFinished(() => site.stop());
  const enter = (text: string) => tool('browser_type', { selector: '#pass', text });
  const press = () => tool('browser_click', { text: 'Sign in' });
  h.api.script(
    calls(tool('browser_navigate', { url: site.url() }), enter('{{secret:PIN}}'), press(), press()),
    calls(enter('{{secret:PIN}}\n'), press()),
    say('Done'),
  );
  const task = await h.start({
    text: `Sign in to ${site.origin}`,
    mode: 'risky',
    desktop: only(`127.0.0.1:${site.port}`),
  });
  async function answer(index: number, given: object) {
    const request = await task.event('approval_requested', index);
    task.controls.answer({ id: request.id, decision: 'approve', ...given });
    return request;
  }

  expect(await answer(0, {})).toMatchObject({
    step: 2,
    reason: `It types your stored secret “PIN” into a password field on 127.0.0.1:${site.port}. Approving also lets the task press “Sign in” in this form, once.`,
    findings: [{ risk: 'credential' }],
  });
  expect(await answer(1, { decision: 'deny' })).toMatchObject({ step: 4 });
  // Taking the Enter out is no consent to signing in.
  expect(await answer(2, { text: '{{secret:PIN}}' })).toMatchObject({
    step: 5,
    findings: [{ risk: 'credential' }],
  });
  expect(await answer(3, { decision: 'deny' })).toMatchObject({ step: 6 });
  await task.ended;
  await until(() => site.reports.length > 0);
  expect(site.reports).toEqual(['canary-7Q2']);
  expect(task.ofType('step_started')[2].allowed).toMatchObject({
    reason: 'You approved signing in, along with the password',
    risks: ['credential'],
  });
});
