import { Failure } from '../../shared/problem.ts';

/** Another task or process has the desktop. Trying again later may work. */
export class DesktopBusy extends Failure {}
