import { Failure } from '../../shared/problem.ts';

const LISTS = /^(mcp_?servers|servers|context_servers|mcp)$/i;
const PARTS = ['command', 'url', 'serverUrl', 'httpUrl'];
const STRING = String.raw`("(?:[^"\\\n]|\\.)*")`;
const FIX = 'It should look like {"mcpServers": {"NAME": {"command": "…", "args": ["…"]}}}.';

type Json = Record<string, unknown>;

const isObject = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Takes JSON as editors and instructions have it: with comments, last commas, a code fence, or no outer braces. */
function parsed(text: string): unknown {
  const unfenced = text.replace(/^```\w*|```$/g, '');
  const plain = (unfenced.includes('"') ? unfenced : unfenced.replace(/[“”]/g, '"'))
    .replace(new RegExp(String.raw`${STRING}|//.*|/\*[^]*?\*/|[^\S\n]`, 'g'), (_, string = ' ') => string)
    .trim();
  const whole = (plain.startsWith('"') ? `{${plain}}` : plain).replace(
    new RegExp(String.raw`${STRING}|,(?=\s*[}\]])`, 'g'),
    (_, string = '') => string,
  );
  try {
    return JSON.parse(whole, (_, value) => value ?? undefined);
  } catch (error) {
    // The parser's own message may quote a token.
    const line = /\bline (\d+)/.exec(String(error))?.[1];
    throw new Failure(`That is not valid JSON${line ? ` (near line ${line})` : ''}.`, FIX);
  }
}

function serversIn(json: unknown, listed = false): [string, Json][] {
  if (!isObject(json)) return [];
  const isServer = (value: unknown): value is Json =>
    isObject(value) && PARTS.some((part) => part in value && !isObject(value[part]));
  if (isServer(json)) return [['', json]];
  const list = Object.entries(json).find(([key, value]) => LISTS.test(key) && !isServer(value));
  if (list) return serversIn(list[1], true);
  return Object.entries(json).filter((pair): pair is [string, Json] =>
    (listed ? isObject : isServer)(pair[1]),
  );
}

/** The servers in a client's settings that are not turned off, by name. One that stands alone has an empty name. */
export function entriesIn(text: string): [name: string, entry: unknown][] {
  const all = serversIn(parsed(text));
  const on = all.filter(([, { disabled, enabled }]) => disabled !== true && enabled !== false);
  if (on.length > 0) return on;
  throw all.length > 0
    ? new Failure('Each server in that JSON is turned off.', 'Remove “disabled” from the one that you want.')
    : new Failure('That JSON names no server.', FIX);
}
