import { useState } from 'react';
import { SampleOffer } from '../routines/sample-offer.tsx';
import { BaseUrlField, KeyField } from '../settings/api-section.tsx';
import { ProviderChoice, ProviderFields, TryModel } from '../settings/provider-fields.tsx';
import { useProvider, useSetup } from '../stores/setup.ts';
import { Link } from '../widgets/link.tsx';

export function KeyStep() {
  const [gateway] = useState(() => {
    const { baseUrl, baseUrlRefused } = useSetup.getState().settings;
    return baseUrl !== '' || baseUrlRefused;
  });
  const provider = useProvider();
  return (
    <>
      <ProviderChoice />
      <ProviderFields />
      {provider === 'anthropic' && (
        <p className="markdown">
          Deskhand uses your own API key, which you make in the{' '}
          <Link url="https://platform.claude.com/settings/keys">Claude Console</Link>. Testing it costs
          nothing.
        </p>
      )}
      <KeyField guided />
      {provider === 'local' && <TryModel />}
      {provider === 'anthropic' && (
        <details className="welcome-more" open={gateway}>
          <summary>I use a gateway</summary>
          <BaseUrlField />
        </details>
      )}
      <SampleOffer />
    </>
  );
}
