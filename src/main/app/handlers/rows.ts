import { dialog } from 'electron';
import type { Handlers } from '../../../shared/ipc/call.ts';
import type { rowCalls } from '../../../shared/ipc/rows.ts';
import type { PanelContext } from '../context.ts';
import type { RowRuns } from '../row-runs.ts';

const TABLES = [{ name: 'Tables', extensions: ['csv', 'tsv', 'txt', 'xlsx', 'xlsm', 'ods'] }];
const RESULTS = [
  { name: 'Workbook', extensions: ['xlsx'] },
  { name: 'CSV', extensions: ['csv'] },
];

export function rowHandlers(context: PanelContext): Handlers<typeof rowCalls> {
  const { window } = context;
  let opened: Promise<RowRuns> | undefined;
  /** Loaded on first use, to keep the window's start quick. */
  const runs = (): Promise<RowRuns> => {
    opened ??= import('../row-runs.ts').then(({ RowRuns }) => new RowRuns(context));
    return opened;
  };

  return {
    async chooseRows({ folder }) {
      const { filePaths } = await dialog.showOpenDialog(
        window,
        folder
          ? { title: 'Choose a folder', properties: ['openDirectory'] }
          : { title: 'Choose a table', properties: ['openFile'], filters: TABLES },
      );
      return filePaths[0] ?? null;
    },
    checkRows: async (request) => (await runs()).check(request),
    settleRows: async ({ plan, rows, as }) => (await runs()).settle(plan, rows, as),
    getRowsCard: async ({ plan }) => (await (await runs()).card(plan)) ?? null,
    runRows: async ({ plan }) => (await runs()).start(plan),
    stopRows: async ({ plan }) => (await runs()).stop(plan),
    listRowRuns: async () => (await opened)?.list() ?? [],
    getRowTable: async ({ plan }) => (await runs()).table(plan),
    async saveRowResults({ plan }) {
      const table = (await runs()).pathOf(plan);
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        title: 'Save the results',
        defaultPath: `${table.replace(/\.\w{1,4}$/, '')} results.xlsx`,
        filters: RESULTS,
        properties: ['showOverwriteConfirmation'],
      });
      if (canceled || !filePath) return null;
      await (await runs()).saveResults(plan, filePath);
      return filePath;
    },
  };
}
