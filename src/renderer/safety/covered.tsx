import './covered.css';
import type { Covered } from '../../shared/routines/approvals.ts';
import { showInvisible } from '../../shared/text.ts';
import { coveredFacts } from '../../shared/wording/approvals.ts';
import { RISK_LABELS } from '../../shared/wording/labels.ts';

/** What a routine's approval covers. */
export function CoveredList({ covered, place }: { covered: Covered; place?: string }) {
  const facts = [...coveredFacts(covered), ...(place ? [['Where', place] as const] : [])];
  return (
    <>
      {covered.steps.length > 0 && (
        <ul className="covered-steps" aria-label="Steps that are approved">
          {covered.steps.map(({ number, title, detail, risks }) => (
            <li key={number}>
              <span className="muted">{number}.</span>
              <div>
                <p className="row">
                  <bdi>{title}</bdi>
                  {risks.map((risk) => (
                    <span key={risk} className="chip" data-tone={risk === 'unknown' ? 'plain' : 'attention'}>
                      {RISK_LABELS[risk]}
                    </span>
                  ))}
                </p>
                {detail && (
                  <pre className="prose" dir="ltr">
                    {detail}
                  </pre>
                )}
              </div>
            </li>
          ))}
        </ul>
      )}
      <dl className="covered-facts">
        {facts.map(([heading, text]) => (
          <div key={heading}>
            <dt className="field-label">{heading}</dt>
            <dd>
              <bdi>{showInvisible(text)}</bdi>
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}
