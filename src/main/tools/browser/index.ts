import { type ToolProvider, together } from '../tool.ts';
import { browserTools, GUIDANCE } from './definitions.ts';
import { type Keepers, keepers } from './keepers.ts';
import { Visit } from './visit.ts';

/** It has no `kind`: with the tools turned off, what the mouse does in the launcher's browser is still held. */
export function createBrowserTool(among: Keepers): ToolProvider {
  return {
    async open(context) {
      const { programs, files } = context.desktop;
      const isOff = context.options.toolsOff.includes('browser');
      const keeper = await among.of(context.desktop, context.dataFolder);
      if (typeof keeper === 'string') return isOff ? undefined : keeper;
      if (!keeper || !programs || !files) return undefined;
      const visit = new Visit(context, keeper, { programs, files });
      return {
        ...(isOff ? together() : { ...browserTools(visit), guidance: GUIDANCE }),
        requests: visit,
        close: (stopped) => visit.leave(stopped),
      };
    },
  };
}

export const browserTool: ToolProvider = createBrowserTool(keepers);
