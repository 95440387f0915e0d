import type { Mark } from '../../../shared/actions/actions.ts';
import type { Screen } from '../../screen/screen.ts';
import { sleep } from '../../util/waiting.ts';
import type { Action } from '../tool.ts';
import type { RequestFor } from './requests.ts';
import type { Scale } from './scale.ts';

function look(title: string, run: Action['run'], mark?: Mark): Action {
  return {
    title,
    describe: async () => ({
      kind: 'look',
      title,
      summary: title,
      ...(mark && { mark }),
      effect: { type: 'none' },
    }),
    run,
  };
}

export function lookAction(
  request: RequestFor<'screenshot' | 'zoom' | 'cursor_position' | 'wait'>,
  screen: Screen,
  scale: Scale,
): Action {
  switch (request.action) {
    case 'screenshot':
      return look('Take a screenshot', async ({ signal }) => {
        const picture = await screen.picture(scale.size, signal);
        return { content: [picture], picture };
      });
    case 'zoom': {
      const region = scale.regionToDisplay(request.region);
      const [x, y, right, bottom] = request.region;
      const run: Action['run'] = async ({ signal }) => {
        const picture = await screen.picture(scale.size, signal);
        return { content: [await screen.zoom(region, scale.fit(region), signal)], picture };
      };
      return look('Zoom in', run, { type: 'area', area: { x, y, width: right - x, height: bottom - y } });
    }
    case 'cursor_position':
      return look('Find the pointer', async () => {
        const { x, y } = scale.toPicture(await screen.pointer());
        return { content: [`X=${x},Y=${y}`] };
      });
    case 'wait':
      return look(`Wait ${request.duration} s`, async ({ signal }) => {
        await sleep(request.duration * 1000, AbortSignal.any([signal, screen.gone]));
        const { picture, changed } = await screen.review(scale.size, signal);
        return { content: ['OK'], picture, changed: scale.rectToPicture(changed) ?? null };
      });
  }
}
