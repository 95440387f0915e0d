import { z } from 'zod';
import type { Point, Size } from '../../shared/geometry.ts';
import { Failure } from '../../shared/problem.ts';
import { POSITION_LABELS } from '../../shared/tasks/providers.ts';
import type { ModelClient } from '../model/client.ts';
import { classifyFault } from '../model/faults.ts';
import type { ModelInfo } from '../model/models.ts';
import { buildRequest } from '../model/request.ts';
import { encode } from '../screen/capture/encode.ts';
import { definitionsFor, positionGuidance } from '../tools/computer/index.ts';
import { screenshotSize } from '../tools/computer/screenshot.ts';
import { plainDefinition } from '../tools/plain.ts';

const SCREEN = { x: 0, y: 0, width: 1280, height: 800 };
const SIDE = 56;
/** Far enough from the corner that pixels and thousandths never name the same square. */
const PLACES: Point[] = [
  { x: 930, y: 210 },
  { x: 380, y: 610 },
  { x: 1120, y: 660 },
  { x: 560, y: 330 },
];
const RED = 0xff_20_20_e0;
const OTHERS = [0xff_e0_60_20, 0xff_40_a0_20, 0xff_20_c0_f0, 0xff_80_80_80];
const TRIALS = 2;
const PATIENCE_MS = 300_000;
const Click = z.object({ coordinate: z.tuple([z.number(), z.number()]) });

/** Has the model click a square in two test pictures. Says that it can drive a screen, or throws why not. */
export async function checkAim(client: ModelClient, id: string): Promise<string> {
  const model = client.route.model(id);
  const size = screenshotSize(SCREEN, model);
  const clicks: Point[] = [];
  for (let target = 0; target < TRIALS; target++) clicks.push(await clickOn(client, model, size, target));
  const hits = (scale: Size): boolean =>
    clicks.every(({ x, y }, target) => {
      const place = PLACES[target] as Point;
      const across = (x * SCREEN.width) / scale.width - place.x;
      const down = (y * SCREEN.height) / scale.height - place.y;
      return Math.max(Math.abs(across), Math.abs(down)) <= SIDE / 2;
    });
  const scales = { pixels: size, thousandths: { width: 1000, height: 1000 } };
  const [own, other] =
    model.positions === 'thousandths'
      ? (['thousandths', 'pixels'] as const)
      : (['pixels', 'thousandths'] as const);
  if (hits(scales[own])) return `${model.name} hit both targets, so it can drive a screen.`;
  if (hits(scales[other]))
    throw new Failure(
      `${model.name} gives positions in ${other}.`,
      `Set Positions to “${POSITION_LABELS[other]}”.`,
    );
  throw new Failure(
    `${model.name} missed a target, so it cannot drive a screen.`,
    'Choose a model that is trained to point at things in pictures.',
  );
}

async function clickOn(client: ModelClient, model: ModelInfo, size: Size, target: number): Promise<Point> {
  const { bytes } = await encode({ area: SCREEN, pixels: draw(target) }, size);
  const source = {
    type: 'base64',
    media_type: 'image/png',
    data: Buffer.from(bytes).toString('base64'),
  } as const;
  const tools = definitionsFor(model, size);
  const request = buildRequest({
    model,
    effort: 'low',
    system: `You control a computer. ${positionGuidance(model, size)}`,
    tools: model.plainTools ? tools.map(plainDefinition) : tools,
    messages: [
      {
        role: 'user',
        content: [
          { type: 'text', text: 'This is the screen now. Left-click the middle of the red square, at once.' },
          { type: 'image', source },
        ],
      },
    ],
    ttl: null,
    unbound: false,
    maxTokens: 4096,
  });
  const { route, baseUrl } = client;
  const reply = await client
    .stream(request, { signal: AbortSignal.timeout(PATIENCE_MS) })
    .catch((error: unknown) => {
      const asked = { provider: route.provider, baseUrl, model: model.id, testing: true };
      throw Failure.of(classifyFault(error, asked).problem);
    });
  const call = reply.content.find((block) => block.type === 'tool_use');
  const click = Click.safeParse(call?.input).data;
  if (click) return { x: click.coordinate[0], y: click.coordinate[1] };
  throw new Failure(
    `${model.name} ${call ? 'gave no position' : 'called no tool'}, so it cannot drive a screen.`,
    'Choose a model that sees pictures and calls tools, and check that its server passes both on.',
  );
}

function draw(target: number): Uint32Array<ArrayBuffer> {
  const pixels = new Uint32Array(SCREEN.width * SCREEN.height).fill(0xff_f4_f4_f4);
  for (const [index, { x, y }] of PLACES.entries()) {
    for (let row = y - SIDE / 2; row < y + SIDE / 2; row++) {
      const start = row * SCREEN.width + x - SIDE / 2;
      pixels.fill(index === target ? RED : (OTHERS[index] as number), start, start + SIDE);
    }
  }
  return pixels;
}
