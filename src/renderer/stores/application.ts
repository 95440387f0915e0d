import { api, listen } from '../bridge.ts';
import { attempt, showProblem } from './messages.ts';
import { go, type Route, useNavigation } from './navigation.ts';
import { changeSettings, useSetup } from './setup.ts';

function tellShown(route: Route): void {
  void attempt(api.setShownSession({ session: route.view === 'task' ? route.id : null }));
}

/** Connects the page to the menu, the tray and notifications, and opens the first run when it is due. */
export function followApplication(): void {
  listen('navigate', go);
  listen('fault', showProblem);
  tellShown(useNavigation.getState().route);
  useNavigation.subscribe(({ route }, before) => {
    tellShown(route);
    // Any way out of the first run counts, so that it never comes back unasked.
    const left = before.route.view === 'welcome' && route.view !== 'welcome';
    if (left && !useSetup.getState().settings.welcomed) void changeSettings({ welcomed: true });
  });
  useSetup.subscribe(({ loaded, settings }, before) => {
    const atStart = useNavigation.getState().route.view === 'new';
    if (loaded && !before.loaded && !settings.welcomed && atStart) go({ view: 'welcome' });
  });
}
