import { useEffect, useState } from 'react';
import type { RegisteredShortcuts } from '../../shared/shortcuts.ts';
import { api } from '../bridge.ts';

/** The global shortcuts that may be advertised. */
export function useShortcuts(): RegisteredShortcuts {
  const [shortcuts, setShortcuts] = useState<RegisteredShortcuts>({});
  useEffect(() => void api.getShortcuts().then(setShortcuts, () => {}), []);
  return shortcuts;
}
