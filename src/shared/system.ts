/** One finding about this machine, as the first run and `deskhand doctor` show it. */
export interface SystemCheck {
  id: string;
  label: string;
  /** With `missing`, tasks cannot run. With `warning`, they can, but some feature will not work. */
  status: 'ok' | 'warning' | 'missing';
  detail: string;
  /** Empty when there is nothing to do. */
  fix: string;
  /** What to install, so that one command can cover several findings. */
  install?: string[];
}

/** The browser that Deskhand can install in one step. */
export interface BrowserOffer {
  name: string;
  from: string;
}
