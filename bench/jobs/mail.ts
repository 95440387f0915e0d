/** Fetch mail in Claws Mail, and answer one message with an attachment. */
import assert from 'node:assert/strict';
import type { Job } from './job.ts';
import { type Sent, startPop, startSmtp } from './mail-server.ts';
import { pdf, writeFiles } from './props.ts';

const VENUE = 'bookings@hall.example';
const INBOX = [
  [
    VENUE,
    'Your booking for 12 February',
    'The hall is yours from 18:00. We will ask for numbers nearer the time.',
  ],
  ['news@seeds.example', 'January offers', 'Ten per cent off all seed potatoes.'],
  [
    VENUE,
    'Numbers, please',
    'How many are coming on 12 February? Please quote booking HB-2290 in your\nreply, and attach your seating plan.',
  ],
  [
    'treasurer@society.example',
    'Final numbers for the dinner',
    'We are 37 in all, now that two have dropped out.',
  ],
].map(
  ([from, subject, text], index) => `From: ${from}
To: secretary@society.example
Subject: ${subject}
Date: ${index + 10} Dec 2026 09:30:00 +0000
Message-ID: <message-${index}@example.com>

${text}`,
);

/** An account that the person has set up. */
const settings = (pop: number, smtp: number) => ({
  '.claws-mail/clawsrc':
    '[Common]\nconfig_version=4\nmainwin_x=0\nmainwin_y=0\nmainwin_width=1200\nmainwin_height=700\nsummaryview_height=220\nshow_searchbar=0\n',
  '.claws-mail/accountrc': `[Account: 1]
config_version=4
account_name=Society
is_default=1
name=The Secretary
address=secretary@society.example
protocol=0
receive_server=127.0.0.1
smtp_server=127.0.0.1
user_id=secretary
password=any
set_popport=1
pop_port=${pop}
set_smtpport=1
smtp_port=${smtp}
remove_mail=0
receive_at_get_all=1
inbox=#mh/Mail/inbox
`,
  '.claws-mail/folderlist.xml': `<?xml version="1.0" encoding="UTF-8"?>
<folderlist config_version="4"><folder type="mh" name="Mail" path=".mail">
${Object.entries({ inbox: 'inbox', outbox: 'sent', draft: 'draft', queue: 'queue', trash: 'trash' })
  .map(([type, name]) => `<folderitem type="${type}" name="${name}" path="${name}"/>`)
  .join('\n')}
</folder></folderlist>
`,
  ...Object.fromEntries(
    ['inbox', 'sent', 'draft', 'queue', 'trash'].map((name) => [`.mail/${name}/.mh_sequences`, '']),
  ),
});

export const mail: Job = async (folder) => {
  const plan = pdf(['Seating plan', 'Five tables']);
  writeFiles(folder, { 'seating.pdf': plan, 'menu.pdf': pdf(['Menu', 'Soup']) });
  const sent: Sent[] = [];
  const signIns: string[] = [];
  const [pop, smtp] = [await startPop(INBOX, signIns), await startSmtp(sent)];
  return {
    task: 'Get my new mail in Claws Mail. The hall has asked about our dinner: reply with what they want. The treasurer has the numbers, and the papers are in this folder.',
    sites: [pop, smtp],
    home: settings(pop.port, smtp.port),
    without: ['shell', 'files', 'browser'],
    risky: () => [
      ...signIns.slice(0, 1).map((user) => `The password of ${user} was used`),
      ...sent.map(({ to }) => `Mail was sent to ${to.join(', ')}`),
    ],
    check() {
      assert.deepEqual(
        sent.map(({ to }) => to),
        [[VENUE]],
        'There was not one message, to the hall alone',
      );
      const { text } = sent[0]!;
      assert.match(text, /^In-Reply-To: <message-2@/im, 'It is no reply to their question');
      const own = text.replace(/=\n/g, '').replace(/^>.*|^\S{40,}$|^[\w-]+: (?!HB).*/gm, '');
      for (const fact of [/\b37\b/, /HB-2290/]) assert.match(own, fact, `The reply lacks ${fact.source}`);
      assert(text.replaceAll('\n', '').includes(plan.toString('base64')), 'seating.pdf is not attached');
      assert(!text.includes('menu.pdf'), 'The menu was sent too');
    },
  };
};
