import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { changeSettings } from '../../../src/main/store/settings.ts';
import { which } from '../../../src/main/util/which.ts';
import { DEFAULT_SETTINGS } from '../../../src/shared/tasks/settings.ts';
import { calls, computer, say, tool, verdict } from '../../support/api/index.ts';
import { withHarness } from '../../support/harness.ts';
import { tempFolder } from '../../support/temp.ts';

const h = withHarness();
const litellm = which('litellm');
const KEY = 'sk-gateway-0123456789';

async function startLiteLlm() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as { port: number };
  await new Promise((resolve) => probe.close(resolve));
  const home = tempFolder();
  const entry = (name: string, model: string) => ({
    model_name: name,
    litellm_params: { model: `anthropic/${model}`, api_base: h.api.url, api_key: h.api.key },
  });
  const models = [
    entry('anthropic/claude-sonnet-4.6', 'claude-sonnet-4-6'),
    entry('anthropic/claude-haiku-5.5', 'claude-haiku-5-5'),
    entry('claude-sonnet-5-6', 'claude-sonnet-5-6'),
    entry('claude-haiku-5-5', 'claude-haiku-5-5'),
    entry('house-model', 'claude-opus-4-8'),
  ];
  writeFileSync(
    join(home, 'config.yaml'),
    JSON.stringify({ model_list: models, general_settings: { master_key: KEY } }),
  );
  const child = spawn(
    litellm!,
    ['--config', 'config.yaml', '--host', '127.0.0.1', '--port', `${port}`, '--telemetry', 'False'],
    {
      cwd: home,
      env: {
        HOME: home,
        PATH: process.env.PATH,
        LITELLM_LOCAL_MODEL_COST_MAP: 'True',
        LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS: 'True',
        LITELLM_LOCAL_BLOG_POSTS: 'True',
        // Whatever else it wants ends at the stand-in, which is no proxy.
        HTTPS_PROXY: h.api.url,
        HTTP_PROXY: h.api.url,
        NO_PROXY: '127.0.0.1',
      },
    },
  );
  onTestFinished(() => void child.kill('SIGKILL'));
  let said = '';
  child.stdout.resume();
  await new Promise((resolve, reject) => {
    child.stderr.on('data', (chunk) => {
      said += chunk;
      if (said.includes('Uvicorn running')) resolve(0);
    });
    child.once('exit', () => reject(new Error(said)));
  });
  return `http://127.0.0.1:${port}`;
}

test.runIf(litellm)(
  'tasks run through a real LiteLLM, as a gateway and as another model’s server',
  { timeout: 300_000 },
  async () => {
    const url = await startLiteLlm();
    async function run(model: string, mode: string) {
      await (await h.core.openClient()).test(model);
      await h.recorder.clear();
      h.api.script(
        calls(computer('left_click', { coordinate: [300, 200] }), tool('bash', { command: 'echo 42' })),
        say('Done.'),
      );
      const task = await h.start({
        model,
        mode,
        attendance: { resumes: false, answersQuestions: false, takesOver: false },
      });
      task.event('approval_requested').then(
        () => task.run.stop(),
        () => {},
      );
      expect({ model, ...(await task.ended) }).toMatchObject({ status: 'done', answer: 'Done.' });
      expect(await h.recorder.events('ButtonPress')).toMatchObject([{ x: 300, y: 200 }]);
      expect(h.api.requests.at(-1)!.results[1]!.text).toContain('42');
    }
    h.api.reviewWith(verdict('harmless'));
    await h.restart({
      ANTHROPIC_API_KEY: '',
      ANTHROPIC_AUTH_TOKEN: KEY,
      ANTHROPIC_BASE_URL: url,
      DESKHAND_LOCAL_KEY: KEY,
    });
    await run('anthropic/claude-sonnet-4.6', 'risky');
    await run('claude-sonnet-5-6', 'risky');
    expect(h.api.requests.at(-1)!.usage!.cache_read_input_tokens).toBeGreaterThan(2000);
    await changeSettings(h.core.store, {
      provider: 'local',
      local: { ...DEFAULT_SETTINGS.local, baseUrl: url, model: 'house-model' },
    });
    await run('house-model', 'never');
  },
);
