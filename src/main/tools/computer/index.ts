import type { Size } from '../../../shared/geometry.ts';
import type { Desktop } from '../../desktop/desktop.ts';
import type { ModelInfo } from '../../model/models.ts';
import type { Action, Tool, ToolCall, ToolProvider } from '../tool.ts';
import { keyboardAction } from './keyboard-actions.ts';
import { lookAction } from './look-actions.ts';
import { pointerAction } from './pointer-actions.ts';
import { readRequest, TOOL_NAME } from './requests.ts';
import { Scale } from './scale.ts';
import { screenshotSize } from './screenshot.ts';

export function definitionsFor(model: ModelInfo, { width, height }: Size): Tool['definitions'] {
  const type = model.computerTool;
  const older = { name: TOOL_NAME, display_width_px: width, display_height_px: height } as const;
  switch (type) {
    case 'computer_toolset_20260801':
      return [{ type }];
    case 'computer_20251124':
      return [{ type, ...older, enable_zoom: true }];
    case 'computer_20250124':
      return [{ type, ...older }];
  }
}

const BLANK_AREAS =
  '- A flat slate-grey rectangle is Deskhand, the person’s control panel for you, blanked out. It is no fault, and ' +
  'input to it is refused. Click or open the window that you need; if it hides that, ask the person to move it.';

export function positionGuidance({ positions }: ModelInfo, { width, height }: Size): string {
  const meaning =
    positions === 'thousandths'
      ? 'you give each coordinate in thousandths of the latest full screenshot’s width and height (results give pixels)'
      : 'every coordinate is a pixel of the latest full screenshot';
  return `Screenshots are ${width}x${height} pixels, and ${meaning}, counted from its top left corner.`;
}

function guidanceFor(model: ModelInfo, { address: { display }, spec }: Desktop, size: Size): string {
  const zoom = model.computerTool === 'computer_20250124' ? '' : ' Zoom in on anything too small to read.';
  return [
    `You see and control a Linux desktop on X display ${display}. ${positionGuidance(model, size)}`,
    `- Look before you click: find the thing in a recent screenshot, and aim at its centre.${zoom}`,
    '- Each action waits for the screen to settle before the next, and a batch that ends with one brings a ' +
      'screenshot. Starting a program or loading a page can outlast that wait.',
    '- Give slow programs time. If something is still loading, or an action reports that nothing changed, wait ' +
      'and look again before repeating it, since it may have worked. Then try another way.',
    '- Typing delivers any text exactly, in any script. A newline in it presses Return, and a tab presses Tab. ' +
      'Keyboard shortcuts use ctrl, not cmd.',
    ...(spec.type === 'display' ? [BLANK_AREAS] : []),
  ].join('\n');
}

function parse(call: ToolCall, desktop: Desktop, model: ModelInfo): Action | undefined {
  const request = readRequest(call);
  if (!request) return undefined;
  const { area } = desktop.screen;
  const scale = new Scale(area, screenshotSize(area, model));
  switch (request.action) {
    case 'screenshot':
    case 'zoom':
    case 'cursor_position':
    case 'wait':
      return lookAction(request, desktop.screen, scale);
    case 'type':
      return {
        ...keyboardAction(request, desktop, scale),
        withText: (text) => (call.toolset ? { text } : { action: 'type', text }),
      };
    case 'key':
    case 'hold_key':
      return keyboardAction(request, desktop, scale);
    default:
      return pointerAction(request, desktop, scale);
  }
}

export const computerTool: ToolProvider = {
  async open({ desktop, model }) {
    const size = screenshotSize(desktop.screen.area, model);
    return {
      definitions: definitionsFor(model, size),
      guidance: guidanceFor(model, desktop, size),
      parse: (call) => parse(call, desktop, model),
    };
  },
};
