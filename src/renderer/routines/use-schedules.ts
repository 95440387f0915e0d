import { useEffect } from 'react';
import { create } from 'zustand';
import type { ScheduleState } from '../../shared/schedules.ts';
import { api, listen } from '../bridge.ts';
import { attempt } from '../stores/messages.ts';

const useStore = create<ScheduleState>(() => ({
  zone: Temporal.Now.timeZoneId(),
  today: Temporal.Now.plainDateISO().toString(),
  schedules: [],
}));

export function useSchedules(): ScheduleState {
  useEffect(() => {
    const stop = listen('schedules', (state) => useStore.setState(state));
    void attempt(api.getSchedules().then((state) => useStore.setState(state)));
    return stop;
  }, []);
  return useStore();
}
