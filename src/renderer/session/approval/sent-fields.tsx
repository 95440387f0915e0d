import { Fragment } from 'react';
import type { Outgoing } from '../../../shared/actions/verdicts.ts';
import { showInvisible } from '../../../shared/text.ts';
import { ScrollBox } from '../../widgets/scroll-box.tsx';

/** Values have a column of their own, so that no line of one can pass for another field. */
export function SentFields({ sends }: { sends: Outgoing[] }) {
  return (
    <ScrollBox label="What would be sent" className="approval-exact">
      {sends.map(({ method, url, fields }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a card's requests never change
        <div key={index} className="approval-sent" dir="ltr">
          <p>
            <b>{method}</b> {showInvisible(url)}
          </p>
          <dl>
            {fields.map(({ name, value }, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: names can repeat
              <Fragment key={index}>
                <dt>{showInvisible(name)}</dt>
                <dd>{showInvisible(value)}</dd>
              </Fragment>
            ))}
          </dl>
        </div>
      ))}
    </ScrollBox>
  );
}
