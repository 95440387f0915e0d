import './no-eval.ts';
import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import { createRoot } from 'react-dom/client';
import { App } from './app.tsx';
import { followEdits } from './queued/edits.ts';
import { followActivity } from './stores/activity.ts';
import { followApplication } from './stores/application.ts';
import { announceEvents } from './stores/messages.ts';
import { followRowRuns } from './stores/row-runs.ts';
import { loadSetup } from './stores/setup.ts';

followActivity();
followEdits();
followRowRuns();
announceEvents();
followApplication();
void loadSetup();

// Chromium would otherwise try to open a file that is dropped beside its target.
for (const type of ['dragover', 'drop'] as const) {
  window.addEventListener(type, (event) => {
    if (event.dataTransfer?.types.includes('Files')) event.preventDefault();
  });
}

const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
