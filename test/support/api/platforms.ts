/** Other hosts of the Messages API. Each refuses what it is documented to refuse, and passes the rest to the stand-in. */
import { createHash, createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { crc32 } from 'node:zlib';
import type { Api } from './index.ts';
import { demand, Refusal } from './refusal.ts';

export const PLATFORM_KEY = 'platform-key-0123456789';
export const AWS = { AWS_ACCESS_KEY_ID: 'AKIDSTANDIN', AWS_SECRET_ACCESS_KEY: 'stand-in-secret-0123456789' };

interface Call {
  incoming: IncomingMessage;
  path: string;
  bytes: Buffer;
  body: any;
}

function signedIn(ok: unknown, status = 401) {
  if (!ok) throw new Refusal('The credentials are not valid', { status });
}

function match(pattern: RegExp, text: string) {
  const found = pattern.exec(text);
  if (!found) throw new Refusal(`Not found: ${text}`, { status: 404 });
  return found;
}

function isSigned({ incoming: { headers, method, url }, bytes }: Call) {
  const [, scope, names, signature] =
    /^AWS4-HMAC-SHA256 Credential=AKIDSTANDIN\/(\d+\/[\w-]+\/bedrock\/aws4_request), SignedHeaders=(\S+), Signature=(\w+)$/.exec(
      headers.authorization ?? '',
    ) ?? [];
  if (!scope) return false;
  const hash = (data: string | Buffer) => createHash('sha256').update(data).digest('hex');
  const mac = (key: string | Buffer, data: string) => createHmac('sha256', key).update(data).digest();
  const signed = names!.split(';').map((name) => `${name}:${headers[name]}\n`);
  const path = url!.split('/').map(encodeURIComponent).join('/');
  const request = [method, path, '', signed.join(''), names, hash(bytes)].join('\n');
  const key = scope.split('/').reduce<string | Buffer>(mac, `AWS4${AWS.AWS_SECRET_ACCESS_KEY}`);
  return (
    mac(key, ['AWS4-HMAC-SHA256', headers['x-amz-date'], scope, hash(request)].join('\n')).toString('hex') ===
    signature
  );
}

/** Each gives the request as Anthropic's own API would get it. */
const PLATFORMS = {
  bedrock(call: Call) {
    signedIn(call.incoming.headers.authorization === `Bearer ${PLATFORM_KEY}` || isSigned(call), 403);
    const [, id, streams] = match(/^\/model\/(.+)\/invoke(-with-response-stream)?$/, call.path);
    const [, model] = match(
      /^(?:global|us|eu)\.anthropic\.(claude-[a-z]+-[\d-]+?)(-\d{8})?(-v1(:0)?)?$/,
      id!,
    );
    const { anthropic_version, anthropic_beta, ...body } = call.body;
    demand(anthropic_version, 'anthropic_version: Field required');
    demand(
      !/-4-[56]$/.test(model!),
      `anthropic_version: '${anthropic_version}' is not supported for this model`,
    );
    for (const field of ['model', 'stream', 'cache_control', 'compaction'])
      demand(!(field in body), `${field}: Extra inputs are not permitted`);
    demand(call.bytes.length <= 20e6, 'The request is too large');
    return { body: { ...body, model, stream: Boolean(streams) }, betas: anthropic_beta?.join(',') };
  },
  vertex({ incoming, path, bytes, body: { anthropic_version, ...body } }: Call) {
    signedIn(incoming.headers.authorization === `Bearer ${PLATFORM_KEY}`);
    const [, id] = match(
      /^\/v1\/projects\/ledger\/locations\/[\w-]+\/publishers\/anthropic\/models\/(.+):(streamR|r)awPredict$/,
      path,
    );
    match(/^claude-[a-z]+-(4-5@\d{8}|4-[6-9]|[5-9](-\d)?)$/, id!);
    demand(
      anthropic_version && !body.model,
      'anthropic_version goes in the body, and the model in the address',
    );
    demand(bytes.length <= 30e6, 'The request is too large');
    return { body: { ...body, model: id!.replace('@', '-') } };
  },
  foundry({ incoming, path, body }: Call) {
    signedIn(incoming.headers['x-api-key'] === PLATFORM_KEY);
    match(/^\/anthropic\/v1\/messages$/, path);
    const model = { 'team-sonnet': 'claude-sonnet-5-6', 'claude-haiku-5-5': 'claude-haiku-5-5' }[
      body.model as string
    ];
    if (!model) throw new Refusal('The deployment does not exist', { status: 404 });
    return { body: { ...body, model } };
  },
  /** It reads only `x-api-key`, spells models its own way, and has Bedrock behind it. */
  gateway({ incoming, path, body }: Call) {
    signedIn(incoming.headers['x-api-key'] === PLATFORM_KEY);
    match(/^\/v1\/messages$/, path);
    demand(!body.cache_control, 'cache_control: Extra inputs are not permitted');
    const model =
      body.model && match(/^anthropic\/(claude-[a-z]+-\d\.\d)$/, body.model)[1]!.replace('.', '-');
    return { body: { ...body, model } };
  },
  /** As strict as the strictest local server. */
  local({ incoming, path, bytes, body }: Call) {
    match(/^\/v1\/messages$/, path);
    demand(!incoming.headers['anthropic-beta'], 'There are no betas');
    const known = ['model', 'max_tokens', 'system', 'messages', 'tools', 'tool_choice', 'stream'];
    for (const field of Object.keys(body))
      demand(known.includes(field), `${field}: Extra inputs are not permitted`);
    for (const tool of body.tools ?? [])
      demand(tool.name && tool.input_schema, 'tools: name and input_schema are required');
    demand(
      !/"(cache_control|toolset_name|compaction)"/.test(bytes.toString()),
      'A block has a field that is not known',
    );
    match(/^qwen/, body.model);
    // Its one model thinks only when asked.
    return { body: { ...body, model: 'claude-opus-4-8' } };
  },
};

/** One event in AWS's binary framing. */
function awsFrame(json: string) {
  const header = (name: string, value: string) =>
    Buffer.concat([
      Buffer.from([name.length]),
      Buffer.from(name),
      Buffer.from([7, 0, value.length]),
      Buffer.from(value),
    ]);
  const headers = Buffer.concat([header(':event-type', 'chunk'), header(':message-type', 'event')]);
  const payload = Buffer.from(JSON.stringify({ bytes: Buffer.from(json).toString('base64') }));
  const word = (value: number) => Buffer.from(new Uint32Array([value]).buffer).reverse();
  const checked = (bytes: Buffer) => Buffer.concat([bytes, word(crc32(bytes))]);
  const prelude = checked(Buffer.concat([word(16 + headers.length + payload.length), word(headers.length)]));
  return checked(Buffer.concat([prelude, headers, payload]));
}

export async function startPlatform(name: keyof typeof PLATFORMS, api: Api) {
  const calls: Call[] = [];
  const refusals: string[] = [];
  const server = createServer(async (incoming, response) => {
    const refuse = (status: number, message: string) =>
      response
        .writeHead(status, { 'content-type': 'application/json' })
        .end(
          JSON.stringify(
            name === 'bedrock'
              ? { message }
              : { type: 'error', error: { type: 'invalid_request_error', message } },
          ),
        );
    if (incoming.method !== 'POST') return refuse(404, 'There is no Models API');
    const bytes = Buffer.concat(await incoming.toArray());
    const call = {
      incoming,
      bytes,
      body: JSON.parse(bytes.toString()),
      path: decodeURIComponent(incoming.url!),
    };
    calls.push(call);
    try {
      const { body, betas = incoming.headers['anthropic-beta'] ?? '' } = PLATFORMS[name](call) as any;
      if (!body.messages) return refuse(400, 'messages: Field required');
      const answer = await fetch(`${api.url}/v1/messages`, {
        method: 'POST',
        headers: {
          'x-api-key': api.key,
          'anthropic-version': '2026-10-21',
          'anthropic-beta': betas,
          'content-type': 'application/json',
        },
        body: JSON.stringify(body),
      });
      const text = await answer.text();
      if (!answer.ok) return refuse(answer.status, JSON.parse(text).error.message);
      if (name !== 'bedrock')
        return response.writeHead(200, { 'content-type': 'text/event-stream' }).end(text);
      const frames = [...text.matchAll(/^data: (.*)$/gm)].map(([, json]) => awsFrame(json!));
      response
        .writeHead(200, { 'content-type': 'application/vnd.amazon.eventstream' })
        .end(Buffer.concat(frames));
    } catch (error: any) {
      refusals.push(error.message);
      refuse(error.status ?? 400, error.message);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls,
    refusals,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
