import type { Model } from './models.ts';
import { canonical, digest, isThinking, type Pictures, type Unit } from './prompt.ts';
import { demand } from './refusal.ts';

/** Signatures carry all that is needed to check them, so a history outlives the stand-in that signed it. */
function sign(prefix: string, previous: string, text: string) {
  return Buffer.from([prefix, previous, digest('thinking', prefix, previous, text)].join('.')).toString(
    'base64',
  );
}

export const signSummary = (content: string) => `summary.${digest('summary', content)}`;

/** Checks every thinking block against what precedes it, and gives a signer for the reply's own. */
export function checkThinking(body: any, units: Unit[], model: Model, pictures: Pictures) {
  const mayDrop = body.thinking?.block_binding?.prefix_mismatch_behavior === 'drop_block';
  const dropped: Unit[] = [];
  let prefix = '';
  let previous = '';
  const extend = (role: string, block: any) => {
    prefix = digest(prefix, role, canonical(block, pictures));
  };

  for (const unit of units) {
    const { role, path, block } = unit;
    if (!isThinking(block)) extend(role, block);
    if (block.type !== 'thinking') continue;
    const [signedPrefix = '', signedPrevious = ''] = Buffer.from(block.signature, 'base64')
      .toString()
      .split('.');
    demand(
      block.signature === sign(signedPrefix, signedPrevious, block.thinking),
      `${path}: Invalid \`signature\` in \`thinking\` block`,
    );
    // The oldest blocks may be left out, so the first one sent can follow anything.
    const inOrder = previous === '' || previous === signedPrevious;
    if (!model.checksPrefix || (inOrder && signedPrefix === prefix)) {
      previous = digest(block.signature);
    } else {
      demand(
        mayDrop,
        `${path}: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation.`,
      );
      dropped.push(unit);
    }
  }

  function signReply(content: any[]) {
    for (const block of content) {
      if (!isThinking(block)) extend('assistant', block);
      if (block.type !== 'thinking') continue;
      block.signature = sign(prefix, previous, block.thinking);
      previous = digest(block.signature);
    }
  }
  return { dropped, signReply };
}
