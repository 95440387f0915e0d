import { posix } from 'node:path';
import { type Arg, type Call, here, isExact, type Judge, type Programs, quoted, withText } from '../call.ts';
import { checkOptions, type Options } from '../options.ts';

/** Fetching a written-out web address is like opening it in the browser. */
export function checkAddress(call: Call, address: Arg, stays = false): void {
  const { text } = address;
  if (/^file:/i.test(text) && !/[%{[]/.test(text)) {
    call.touch('read', withText(address, text.replace(/^file:(\/\/[^/]*)?/i, '')));
  } else if (!isExact(text)) {
    call.ask('sends', 'It contacts an address that is known only when it runs.', 'network', address);
  } else if (
    /^(?!https?:)[a-z][\w+.-]*:(?!\d+(\/|$))|^[^/]*(\/\/)?[^/]*:[^/]*@|[?&](\w*token|\w*key|password)=/i.test(
      text.slice(0, 500),
    )
  ) {
    call.ask('sends', `${quoted(text)} is more than a plain web address.`, 'anything', address);
  } else call.fetch(address, stays && !/[{[]/.test(text));
}

function checkRequest(call: Call, { operands, has, values }: Options, sending: string): void {
  const stays = call.name === 'curl' && !has('-L --location');
  for (const address of [...operands, ...values('--url')]) checkAddress(call, address, stays);
  const method = values('-X --request --method').find(({ text }) => !/^(GET|HEAD)$/i.test(text));
  const header = values('-H --header').find(
    ({ text }) => !/^(accept[\w-]*|user-agent|content-type|range):/i.test(text),
  );
  if (has(sending) || method || header) {
    call.ask('sends', `${quoted(call.name)} sends data to a server.`, 'network');
  }
  for (const value of values(sending)) {
    const path = /^(?:[\w-]*=?[@<])(.+)/.exec(value.text)?.[1];
    if (path) call.touch('read', withText(value, path));
  }
}

const savedName = (address: Arg) => posix.basename(address.text.replace(/[?#].*/s, ''));

const curl: Judge = (call) => {
  const sending =
    '-d -F -T -u -b --data --data-raw --data-binary --data-urlencode --json --form --upload-file --user --cookie';
  const options = checkOptions(
    call,
    `-sSLfIivkOg46#N -XHAmwr= -oD> --silent --show-error --location --fail --head --include --verbose --compressed --insecure
     --output> --remote-name --request= --header= --user-agent= --max-time= --connect-timeout= --retry= --write-out= --url=
     --progress-bar --create-dirs ${sending.replaceAll(' ', '= ')}=`,
  );
  checkRequest(call, options, sending);
  for (const path of options.values('-T --upload-file')) call.touch('read', path);
  if (options.values('-w --write-out').some(({ text }) => /^@|%output/.test(text))) {
    call.ask('unknown', '“curl” is told to read or write a file through its format.');
  }
  if (!options.has('-O --remote-name')) return;
  for (const address of [...options.operands, ...options.values('--url')]) {
    call.touch('overwrite', withText(address, savedName(address)));
  }
};

const wget: Judge = (call) => {
  const sending = '--post-data --post-file --body-data --body-file --user --password';
  const options = checkOptions(
    { ...call, args: call.args.filter((arg) => !/^-n[vc]$/.test(arg.text)) },
    `-qcSv46N -PTtU= -Oo> --quiet --spider --continue --server-response --output-document> --directory-prefix= --timeout=
     --tries= --user-agent= --header= --method= --show-progress --no-verbose --no-clobber ${sending.replaceAll(' ', '= ')}=`,
  );
  checkRequest(call, options, sending);
  if (options.has('-O --output-document --spider')) return;
  const [folder = here(call)] = options.values('-P --directory-prefix');
  // Left alone, wget numbers a new copy instead of overwriting.
  const access = options.has('-c -N --continue') ? 'change' : 'create';
  for (const address of options.operands)
    call.touch(access, withText(address, `${folder.text}/${savedName(address)}`));
};

export const network: Programs = {
  curl,
  wget,
  'ping dig nslookup host': (call) => {
    for (const host of checkOptions(call, '-46nq -cWwt=').operands) checkAddress(call, host, true);
  },
};
