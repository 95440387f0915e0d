import { z } from 'zod';
import { PictureRef } from '../pictures.ts';
import { CardAnswer, type ListedApproval, type RoutineCard } from '../routines/approvals.ts';
import { RoutineDraft, type SavedRoutine } from '../routines/routines.ts';
import { type LastChoices, Replay, type ScheduleState, When, Work } from '../schedules.ts';
import { takes } from './call.ts';
import { SessionInput } from './tasks.ts';

const one = z.object({ id: z.string() });
const Asked = Replay.extend({ vary: z.array(z.string()).optional() });

export type ListedRoutine = SavedRoutine & { last?: LastChoices };

export const routineCalls = {
  /** The person's own by name, and then the sample. */
  listRoutines: takes(z.void()).gives<ListedRoutine[]>(),
  draftRoutine: takes(SessionInput).gives<RoutineDraft>(),
  /** One request to the model. With none, the draft comes back as it was. */
  refineRoutine: takes(RoutineDraft).gives<RoutineDraft>(),
  /** Null unless Claude finished that replay, and the routine has not been saved since. */
  draftRoutineUpdate: takes(SessionInput).gives<RoutineDraft | null>(),
  /** Asks for a file, and stores nothing. Null if none was chosen. */
  importRoutine: takes(z.void()).gives<RoutineDraft | null>(),
  saveRoutine: takes(RoutineDraft).gives<SavedRoutine>(),
  /** Its schedules go with it. */
  removeRoutine: takes(one).gives(),
  /** Asks where, and gives the file's path. */
  exportRoutine: takes(one).gives<string | null>(),
  /** Makes a saved routine's picture available by its URL for a while. */
  lendRoutinePicture: takes(one.extend({ picture: PictureRef })).gives(),
  /** Gives the task's id. */
  runRoutine: takes(Replay).gives<string>(),
  /** Continues a replay that has stopped, now with Claude allowed to take over. */
  handReplayOver: takes(SessionInput).gives(),

  /** Null when there is nothing to ask. `vary` names values that are not known yet. */
  getRoutineCard: takes(Asked.extend({ again: z.boolean().optional() })).gives<RoutineCard | null>(),
  /** Whether such a run would wait for the person, as far as that can be foreseen. */
  routineWouldAsk: takes(Asked).gives<boolean>(),
  /** From now until it is hidden, a terminal can answer the card. `next` completes "the panel will …". */
  showRoutineCard: takes(one.extend({ next: z.string().max(100).optional() })).gives(),
  hideRoutineCard: takes(one).gives(),
  approveRoutine: takes(CardAnswer).gives(),
  listRoutineApprovals: takes(z.void()).gives<ListedApproval[]>(),
  revokeRoutineApproval: takes(one).gives(),

  getSchedules: takes(z.void()).gives<ScheduleState>(),
  addSchedule: takes(z.object({ when: When, work: Work })).gives<string>(),
  reschedule: takes(one.extend({ when: When })).gives(),
  setScheduleFiles: takes(one.extend({ files: z.array(z.string()) })).gives(),
  setScheduleValues: takes(one.extend({ values: Replay.shape.values, files: z.array(z.string()) })).gives(),
  /** Runs the files that landed while nothing was watching, or leaves them out. */
  settleHeldFiles: takes(one.extend({ run: z.boolean() })).gives(),
  pauseSchedule: takes(one.extend({ paused: z.boolean() })).gives(),
  removeSchedule: takes(one).gives(),
  /** Gives the task's id. */
  runScheduleNow: takes(one).gives<string>(),
};

export interface RoutineTopics {
  schedules: ScheduleState;
  /** From a terminal. An approval has been kept by then. */
  routineCardAnswered: { card: string; approved: boolean };
}
