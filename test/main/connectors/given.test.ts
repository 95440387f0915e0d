import { homedir } from 'node:os';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withoutCredentials } from '../../../src/main/connectors/credentials.ts';
import { readGiven, splitCommand } from '../../../src/main/connectors/given.ts';
import { indexOf } from '../../../src/main/tools/connectors/catalogue.ts';
import { quote } from '../../../src/main/util/quote.ts';
import { Failure } from '../../../src/shared/problem.ts';

const ENTRY = '{"command": "run", "args": ["-x", "https://a.example//b"], "env": {"PORT": "80"}}';
const SERVER = { type: 'stdio', command: 'run', args: ['-x', 'https://a.example//b'], env: { PORT: '80' } };
const SEED = { seed: 7, numRuns: 200 };

test.each([
  `{"mcpServers": {"notes": ${ENTRY}}}`,
  `\uFEFF{\r\n"mcpServers":\u00a0{"Notes": ${ENTRY},},\r\n}\r\n`,
  `// Mine\n{"mcp": {"servers": {/* one */ "notes": ${ENTRY}}}, "inputs": []}`,
  `\`\`\`json\n{"mcpServers": {"notes": ${ENTRY}, "off": {"command": "a", "disabled": true}}}\n\`\`\``,
  `"notes": ${ENTRY},`,
  `{"notes": ${ENTRY}}`.replace(/"([^"]*)"/g, '“$1”'),
  '{"mcp": {"notes": {"command": ["run", "-x", "https://a.example//b"], "environment": {"PORT": 80}, "cwd": null}}}',
])('JSON as people have it gives the same connector: %s', (text) => {
  expect(readGiven({ text })).toEqual([{ name: 'notes', server: SERVER }]);
});

test('a command is read as a shell would, and variables become secrets', () => {
  const text = '$ PORT=80 run \\\n  -x "https://a.example//b"';
  expect(readGiven({ name: 'My notes', text })).toEqual([{ name: 'my-notes', server: SERVER }]);
  // biome-ignore lint/suspicious/noTemplateCurlyInString: other clients write variables so
  const [{ server }] = readGiven({ name: 'a', text: 'run ~/x ${input:pat} ${LEVEL:-low}' }) as any;
  expect(server.args).toEqual([`${homedir()}/x`, '{{secret:pat}}', 'low']);
  fc.assert(
    fc.property(fc.array(fc.string(), { minLength: 1 }), (words) => {
      expect(splitCommand(words.map(quote).join(' '))).toEqual(words);
    }),
    SEED,
  );
});

test.each([
  ['{"mcpServers": {"a": {"command": "x", "env": {"KEY": canary}}}}', 'not valid JSON'],
  ['{"mcpServers": {}}', 'names no server'],
  ['{"mcpServers": {"a": {"args": []}}}', 'neither a command nor an address'],
  ['{"a": {"type": "sse", "url": "https://a.example/sse"}}', 'old SSE transport'],
  ['{"a": {"url": "https://a.example", "headers": {"A": "canary\\r\\nB: c"}}}', 'cannot be sent'],
  [`{"A": ${ENTRY}, "a": ${ENTRY}}`, 'both be named'],
  ['https://me:canary@a.example', 'address that cannot be used'],
  ['ftp://a.example', 'address that cannot be used'],
  ['cd x && run', 'only a shell'],
  ['run "x', 'never closed'],
  ['', 'no command'],
])('%s is refused with its cause', (text, cause) => {
  expect(() => readGiven({ name: 'a', text })).toThrow(new RegExp(`^(?!.*canary).*${cause}`));
});

test('any text gives connectors or a clear error', () => {
  fc.assert(
    fc.property(
      fc.oneof(
        fc.string(),
        fc.json(),
        fc.json().map((json) => `{"mcpServers":{"a":${json}}}`),
      ),
      (text) => {
        try {
          expect(readGiven({ name: 'a', text }).length).toBeGreaterThan(0);
        } catch (error) {
          expect(error).toBeInstanceOf(Failure);
        }
      },
    ),
    SEED,
  );
});

test.each([
  'GITHUB_PERSONAL_ACCESS_TOKEN=canary-1 run',
  'DATABASE_URL=postgres://me:canary-1@db/x run',
  'run --api-key canary-1',
  'run --token=canary-1',
  'docker run -e SLACK_TOKEN=canary-1 image',
  'run --header "Authorization: Bearer canary-1"',
  `HEADERS='{"Authorization": "Bearer canary-1"}' run`,
  'https://a.example/mcp?team=1&apiKey=canary-1',
  '{"url": "https://a.example", "headers": {"X-API-Key": "canary-1"}}',
  '{"url": "https://a.example", "oauth": {"clientId": "me", "clientSecret": "canary-1"}}',
])('the credential in %s becomes a secret', (text) => {
  const [given] = readGiven({ name: 'a', text });
  const { connector, values } = withoutCredentials(given!);
  const [name] = values.keys();
  expect([...values.values()]).toEqual(['canary-1']);
  expect(JSON.stringify(connector)).toBe(JSON.stringify(given).replace('canary-1', `{{secret:${name}}}`));
});

test('what is no credential stays', () => {
  const text =
    'SSH_KEY=/home/a/key USE_AUTH=true AUTH=oauth MAX_TOKENS=4000 run -e API_TOKEN --no-auth stdio';
  expect(withoutCredentials(readGiven({ name: 'a', text })[0]!).values).toEqual(new Map());
});

test('the list for the model names every connector and stays small, whatever they offer', () => {
  const tool = fc.record({
    name: fc.string(),
    description: fc.string(),
    schema: fc.dictionary(fc.constantFrom('properties', 'required'), fc.jsonValue()),
  });
  fc.assert(
    fc.property(fc.array(fc.array(tool, { maxLength: 200, size: 'max' }), { maxLength: 6 }), (lists) => {
      const index = indexOf(
        lists.map((tools, number) => ({ name: `server-${number}`, tools: tools as any })),
      );
      expect(index.length).toBeLessThanOrEqual(4000);
      for (const number of lists.keys()) expect(index).toContain(`server-${number}:`);
    }),
    { ...SEED, numRuns: 15 },
  );
});
