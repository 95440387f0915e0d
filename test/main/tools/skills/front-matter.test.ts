import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { parseSkill } from '../../../../src/main/tools/skills/front-matter.ts';
import { Failure } from '../../../../src/shared/problem.ts';

const withHead = (head: string) => parseSkill(`---\n${head}\n---\nBody.\n`, 'My Folder');

test.each([
  ['description: Use when: saving', 'Use when: saving'],
  ['description: Fixes issue #12 and C# files', 'Fixes issue #12 and C# files'],
  ['description: Saves # a comment', 'Saves'],
  ['description: "Says \\"hi\\": twice" # a comment', 'Says "hi": twice'],
  ["description: 'It''s fine'", "It's fine"],
  ["description: 'It's fine'", "It's fine"],
  ['description: "Save" means export', '"Save" means export'],
  ['description: "Save" or "export"', '"Save" or "export"'],
  ['description: "Reads C:\\Users\\me"', 'Reads C:\\Users\\me'],
  ['description: [beta] *Saves* & `exports` @once', '[beta] *Saves* & `exports` @once'],
  ['description: >-\n  One: two\n\n  ---\n  # three', 'One: two --- # three'],
  ['description: |\n\tOne\n\ttwo', 'One two'],
  ['description:\n  One\n  when: two', 'One when: two'],
  [
    'description: One\nand two\nhttps://example.com\n# a comment\nlicense: MIT',
    'One and two https://example.com',
  ],
  ['Description : 1.10', '1.10'],
  ['description：保存文件', '保存文件'],
  ['  description: Indented\n  version: 2', 'Indented'],
  ['metadata:\n  description: Inner\n  deep: {a: [1\ndescription: Outer\ntags:\n- a', 'Outer'],
  ['description: Saves.\nwhen_to_use: At the end.', 'Saves. At the end.'],
  ['{"description": "As JSON", "tags": [1]}', 'As JSON'],
  ['\u001b[32mdescription: Pasted\u001b[0m', 'Pasted'],
  ['description:', 'Body.'],
  ['', 'Body.'],
])('%j', (head, description) => {
  expect(withHead(head)).toMatchObject({ name: 'my-folder', description, body: 'Body.' });
});

test.each([
  ['PDF Tools', 'pdf-tools'],
  ['owner/repo@pdf', 'pdf'],
  ['../../etc', 'etc'],
  ['"发票 整理"', '发票-整理'],
  ['pdf #old', 'pdf'],
  ['pdf\nlast changed: May', 'pdf'],
  ['---', 'my-folder'],
  [`${'a'.repeat(63)} b`, 'a'.repeat(63)],
])('the name %j becomes %j', (given, name) => {
  expect(withHead(`name: ${given}`).name).toBe(name);
});

test('with no front matter, the folder names it and the first paragraph describes it', () => {
  const text = '# Title\n\nDoes one\nthing.\n\n---\n\nMore.';
  expect(parseSkill(text, 'plain')).toMatchObject({
    name: 'plain',
    description: 'Does one thing.',
    body: text,
  });
});

test('keys that grant things elsewhere are only noted', () => {
  expect(withHead('allowed_tools:\n  - Bash\nhooks: {a: b}\ndisable-model-invocation: true')).toMatchObject({
    ignored: ['allowed-tools', 'hooks'],
    onRequest: true,
  });
});

test.each([
  ['', 'no instructions'],
  ['---\nname: a\n---\n\n', 'no instructions'],
  ['---\nname: a\nBody.', 'never ends'],
])('%j is broken', (text, reason) => {
  expect(() => parseSkill(text, 'a')).toThrow(reason);
});

test('valid YAML reads as YAML does, whatever its line ends, mark and other keys', () => {
  const word = fc.oneof(
    fc.string({ minLength: 1 }),
    fc.constantFrom('\n', ': ', ' # ', '"', "'", '---', '发票', 'فاتورة', 'name: x'),
  );
  const text = fc.array(word, { minLength: 1, maxLength: 20 }).map((words) => words.join(' '));
  const style = fc.constantFrom('PLAIN', 'QUOTE_DOUBLE', 'QUOTE_SINGLE', 'BLOCK_FOLDED', 'BLOCK_LITERAL');
  const ends = fc.constantFrom('\n', '\r\n', '\r');
  fc.assert(
    fc.property(
      text,
      text,
      style,
      ends,
      fc.constantFrom('', '\ufeff', '\n'),
      (description, other, type, end, start) => {
        fc.pre(description.trim() !== '');
        const fields = { metadata: { name: other, description: [other] }, name: 'real', description, other };
        const head = stringify(fields, { defaultStringType: type, defaultKeyType: 'PLAIN' });
        expect(parseSkill(`${start}---\n${head}---\nBody.`.replaceAll('\n', end), 'folder')).toMatchObject({
          name: 'real',
          description: parse(head).description.trim().replace(/\s+/g, ' '),
          body: 'Body.',
        });
      },
    ),
    { seed: 5, numRuns: 500 },
  );
});

test('any text gives a safe name and a one-line description, or a reason', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('---', '\n---\n', '\nname: ', '\ndescription: ', '"', '{', '*a', '&a', '|', '../', '\n'),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), fc.string({ unit: 'binary' }), (pieces, folder) => {
      let skill: ReturnType<typeof parseSkill>;
      try {
        skill = parseSkill(`---\n${pieces.join('')}\n---\nBody.`, folder);
      } catch (error) {
        return void expect(error).toBeInstanceOf(Failure);
      }
      expect(skill.name).toMatch(/^[\p{L}\p{N}][\p{L}\p{N}\p{M}-]*$/u);
      expect(Buffer.byteLength(skill.name)).toBeLessThan(255);
      expect(skill.description).toMatch(/^.{1,1024}$/u);
    }),
    { seed: 5, numRuns: 500 },
  );
});
