import { Failure } from '../../shared/problem.ts';
import type { RoutineDraft } from '../../shared/routines.ts';
import type { Store } from '../store/store.ts';

export async function draftFrom(_store: Store, _session: string, _pictures: object): Promise<RoutineDraft> {
  throw new Failure('Sessions cannot be saved as routines yet.');
}
