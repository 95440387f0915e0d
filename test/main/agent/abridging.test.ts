import { Transformer } from '@napi-rs/image';
import { expect, test } from 'vitest';
import { calls, computer, type SentPicture, say } from '../../support/api/index.ts';
import { startDisplay } from '../../support/display.ts';
import { withHarness } from '../../support/harness.ts';

const h = withHarness();
const pixelsOf = ({ data }: SentPicture) => new Transformer(Buffer.from(data, 'base64')).rawPixelsSync();

test('after input that changes little, a corner or a sentence tells all that a screenshot would', async () => {
  const display = await startDisplay({ wm: false });
  try {
    display.launch('xterm', ['-T', 'Small', '-geometry', '40x10+100+100', '-e', 'cat']);
    await display.run('xdotool', 'mousemove', '--window', await display.findWindow('Small'), '200', '100');
    const after = (name: string, input: object) => calls(computer(name, input), computer('screenshot'));
    const type = after('type', { text: 'abc' });
    const alone = calls(computer('screenshot'));
    h.api.script(alone, type, alone, after('wait', { duration: 0 }), type, type, type, type, say('Done'));
    const { ofType } = await h.finish({ desktop: { type: 'display', ...display.address } });

    const requests = h.api.requests.slice(2);
    const sent = requests.map(
      ({ newPictures: [picture] }) => picture && (picture.width < 500 ? 'corner' : 'whole'),
    );
    expect(sent).toEqual(['corner', 'whole', undefined, 'corner', 'corner', 'corner', 'whole']);
    expect(requests[2]!.results[1]!.text).toContain('exactly as in the last whole screenshot');
    expect(pixelsOf(requests[0]!.picture!).equals(pixelsOf(requests[1]!.newPictures[0]!))).toBe(true);
    expect(ofType('step_finished').every(({ picture }) => picture.width === 1280)).toBe(true);
  } finally {
    await display.stop();
  }
});
