import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseControl } from '../../../src/main/sandbox/installed/apt.ts';
import { type Candidate, layerRules } from '../../../src/main/sandbox/installed/layer-rules.ts';

const allows = layerRules();
const ORIGINS = ['package', 'upgrade', 'set-up'] as const;

it.each<[string, Candidate['system'], string[]]>([
  ['/usr/bin/brand-new', undefined, [...ORIGINS]],
  ['/usr/lib/libold.so.1', 'file', ['upgrade']],
  ['/usr/share/glib-2.0/schemas/gschemas.compiled', 'file', ['upgrade', 'set-up']],
  ['/usr/bin/bash', 'file', []],
  ['/usr/local/bin/bash', undefined, []],
  ['/usr/lib/libnss_systemd.so.2', undefined, []],
  ['/etc/ld.so.cache', 'file', []],
  ['/etc/profile', 'file', []],
  ['/etc/opt/chrome/policies/managed/own.json', undefined, []],
  ['/usr/lib/firefox-esr/distribution/policies.json', undefined, []],
  ['/usr/share', 'folder', []],
  ['/home/file', undefined, []],
])('a file %s, where the system has %s, may come from %j', (path, system, origins) => {
  expect(ORIGINS.filter((origin) => allows({ path, system, origin, isFolder: false }))).toEqual(origins);
});

it('reads back any control file', () => {
  const line = fc.stringMatching(/^[!-~][ -~]{0,20}[!-~]$/);
  const value = fc.array(line, { minLength: 1, maxLength: 3 }).map((lines) => lines.join('\n '));
  const paragraph = fc.dictionary(fc.stringMatching(/^[a-z][a-z-]{0,8}$/), value, { minKeys: 1 });
  const property = fc.property(fc.array(paragraph), (all) => {
    const fields = all.map((each) => Object.entries(each));
    const text = fields.map((each) => each.map(([key, text]) => `${key.toUpperCase()}: ${text}\n`).join(''));
    expect(parseControl(text.join('\n')).map((each) => [...each])).toEqual(fields);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});
