import { PROVIDER_NAMES } from '../../shared/tasks/providers.ts';
import { useProvider, useSetup } from '../stores/setup.ts';

export function NoticeStep() {
  const provider = useProvider();
  const gateway = useSetup(
    ({ info, settings }) => provider === 'anthropic' && (info.baseUrlOverride || settings.baseUrl),
  );
  return (
    <>
      <p>
        Claude works a desktop with the mouse and keyboard while you watch. You can stop it at any moment.
      </p>
      <div className="field-grid">
        <div>
          <h3>What is sent to {provider === 'local' ? 'your model’s server' : PROVIDER_NAMES[provider]}</h3>
          <ul className="welcome-points">
            <li>Your task, and pictures of the whole screen that Claude works on.</li>
            <li>
              The files, pages and command output that it reads, and any memories and skills that it uses.
            </li>
            <li>
              When Deskhand cannot tell what an action does, a reviewing model gets your task, the action, the
              screen, and what a page would send. Settings can turn that off.
            </li>
            <li>
              {gateway ? `All of it goes through ${URL.parse(gateway)?.host ?? 'your base URL'}. ` : ''}
              Deskhand itself sends nothing else, to anyone. Your history stays on this computer.
            </li>
          </ul>
        </div>
        <div>
          <h3>What can go wrong</h3>
          <ul className="welcome-points">
            <li>Claude makes mistakes, and a page or a file can mislead it with planted instructions.</li>
            <li>
              Deskhand asks before risky actions, but can miss one. What is sent or deleted may be for good.
            </li>
            <li>On your own display Claude can reach all that you can. A private desktop keeps it apart.</li>
            <li>Every step is charged to your API key. A task pauses at its cost limit.</li>
          </ul>
        </div>
      </div>
    </>
  );
}
