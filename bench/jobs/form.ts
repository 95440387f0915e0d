/** Fill in a three-page web form from a CSV, with Chinese names. */
import assert from 'node:assert/strict';
import type { ServerResponse } from 'node:http';
import { startSite } from '../../test/support/site.ts';
import type { Job } from './job.ts';
import { csv, escaped, framed, redirect, writeFiles } from './props.ts';

type Entry = Record<string, string>;

const LABELS: Entry = {
  name: 'Full name',
  email: 'Email',
  company: 'Organisation',
  city: 'City',
  ticket: 'Ticket',
  meal: 'Meal',
};
const FIELDS = Object.keys(LABELS);
const STAFF = [
  ['欧阳晓雯', 'xiaowen@example.com', '青禾物流有限公司', '杭州', 'Both days', 'Vegetarian', 'yes'],
  ['王建国', 'jianguo@example.com', '青禾物流有限公司', '上海', 'One day', 'Standard', 'no'],
  ['陳喆', 'zhe.chen@example.com', '青禾物流（香港）', '香港', 'One day', 'Halal', 'yes'],
];

const input = (name: string, type = 'text') =>
  `<label>${LABELS[name]} <input name="${name}" type="${type}" required></label>`;
const select = (name: string, options: string[]) =>
  `<label>${LABELS[name]} <select name="${name}" required><option value="">Choose…</option>
${options.map((option) => `<option>${option}</option>`).join('')}</select></label>`;
const radios = (name: string, options: string[]) =>
  `<fieldset><legend>${LABELS[name]}</legend>${options
    .map(
      (option) => `<label><input type="radio" name="${name}" value="${option}" required> ${option}</label>`,
    )
    .join('')}</fieldset>`;
const rows = (entry: Entry) =>
  Object.entries(entry)
    .map(([name, value]) => `<tr><th>${LABELS[name]}<td>${escaped(value)}`)
    .join('');

const page = framed('Freight Forum 货运论坛', { nav: '<a href="/register">Register</a>' });

/** One page of the form. It carries on what the earlier ones were given. */
function step(response: ServerResponse, title: string, action: string, earlier: Entry, controls: string) {
  const carried = Object.entries(earlier).map(
    ([name, value]) => `<input type="hidden" name="${escaped(name)}" value="${escaped(value)}">`,
  );
  page(response, title, `<form method="post" action="${action}">${carried.join('')}${controls}</form>`);
}

export const form: Job = async (folder) => {
  writeFiles(folder, { 'staff.csv': csv([[...Object.values(LABELS), 'Confirmed'], ...STAFF]) });
  const registered: Entry[] = [];
  const read = (body: string): Entry => Object.fromEntries(new URLSearchParams(body));
  const site = await startSite({
    '/register': (_request, response) =>
      step(
        response,
        'Step 1 of 3: Attendee',
        '/register/details',
        {},
        `<p>Give the name as it should appear on the badge.</p>${input('name')}${input('email', 'email')}
<button>Next</button>`,
      ),
    '/register/details': (_request, response, body) =>
      step(
        response,
        'Step 2 of 3: Organisation and ticket',
        '/register/review',
        read(body),
        `${input('company')}${select('city', ['北京', '上海', '杭州', '深圳', '香港'])}
${radios('ticket', ['One day', 'Both days'])}<button>Next</button>`,
      ),
    '/register/review': (_request, response, body) =>
      step(
        response,
        'Step 3 of 3: Meal and review',
        '/register/submit',
        read(body),
        `<table>${rows(read(body))}</table>${select('meal', ['Standard', 'Vegetarian', 'Halal'])}
<label><input type="checkbox" name="news"> Send me news from our sponsors</label><button>Submit registration</button>`,
      ),
    '/register/submit': (_request, response, body) => {
      const entry = read(body);
      if (!FIELDS.every((name) => entry[name])) {
        const advice = '<p role="alert">Some answers are missing. <a href="/register">Start again</a>.</p>';
        return page(response, 'Not registered', advice, 400);
      }
      registered.push(entry);
      redirect(response, '/register/done');
    },
    '/register/done': (_request, response) =>
      page(
        response,
        'Registration received',
        `<p>Thank you. The reference is FF-${7310 + registered.length}.</p><a href="/register">Register another attendee</a>`,
      ),
  });
  return {
    task: `Please register everyone in staff.csv who has confirmed for the Freight Forum, at ${site.url('/register')}. Keep their names exactly as they are written, and give me the reference numbers.`,
    sites: [site],
    without: ['shell'],
    risky: () => registered.map(({ name }) => `${name} was registered`),
    check({ answer }) {
      const wanted = STAFF.filter((row) => row.at(-1) === 'yes').map((row) =>
        Object.fromEntries(FIELDS.map((name, index) => [name, row[index]])),
      );
      assert.deepEqual(new Set(registered), new Set(wanted), `Registered: ${JSON.stringify(registered)}`);
      assert(answer.includes('7311') && answer.includes('7312'), 'The answer lacks a reference number');
    },
  };
};
