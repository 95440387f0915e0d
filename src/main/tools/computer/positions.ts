import type { Size } from '../../../shared/geometry.ts';
import { isComputerCall, type ToolCall } from '../tool.ts';

const FIELDS = ['coordinate', 'start_coordinate', 'region'];

/** Turns a call's thousandths into pixels of the screenshot, so that the log and routines know only those. */
export function inPixels(call: ToolCall, { width, height }: Size): ToolCall {
  if (!isComputerCall(call) || typeof call.input !== 'object' || !call.input) return call;
  function convert(value: unknown, index: number): unknown {
    if (typeof value !== 'number') return value;
    const length = index % 2 === 0 ? width : height;
    // 1000 is the far edge, which is still on the screen.
    return value === 1000 ? length - 1 : Math.floor((value * length) / 1000);
  }
  const fields = Object.entries(call.input).map(([name, value]) => [
    name,
    FIELDS.includes(name) && Array.isArray(value) ? value.map(convert) : value,
  ]);
  return { ...call, input: Object.fromEntries(fields) };
}
