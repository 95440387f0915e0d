import { expect, test } from 'vitest';
import { modelInfo } from '../../../src/main/model/models.ts';
import { routeFor } from '../../../src/main/model/route.ts';
import { DEFAULT_SETTINGS } from '../../../src/shared/tasks/settings.ts';

test.for([
  ['anthropic/claude-sonnet-4.6', 'Sonnet 4.6'],
  ['claude-haiku-4-5@20251001', 'Haiku 4.5'],
  ['us.anthropic.claude-haiku-4-5-20251001-v1:0', 'Haiku 4.5'],
  ['bedrock/global.anthropic.claude-opus-4-6-v1', 'Opus 4.6'],
  ['arn:aws:bedrock:eu-west-1:1:inference-profile/eu.anthropic.claude-opus-5', 'Opus 5'],
  ['claude-sonnet-5-20260101', 'Sonnet 5'],
  ['Claude-Sonnet-5-6', 'Sonnet 5.6'],
  ['claude-sonnet-5-61', undefined],
  ['notclaude-sonnet-5-6', undefined],
])('%s is %s', ([id, name]) => {
  expect(modelInfo(id!)).toMatchObject({ id, name: name ?? id, listed: Boolean(name) });
});

test('the reviewer stays where the task is, and another maker’s model gets schemas and no reviewer', () => {
  const bedrock = routeFor({ ...DEFAULT_SETTINGS, provider: 'bedrock' }, {});
  expect(bedrock.reviewer(bedrock.model('eu.anthropic.claude-sonnet-5-6'))?.id).toBe(
    'eu.anthropic.claude-haiku-5-5',
  );
  expect(bedrock.obstacle?.message).toContain('needs a region');
  const gateway = routeFor(DEFAULT_SETTINGS, { ANTHROPIC_BASE_URL: 'http://localhost:11434' });
  expect([gateway.model('qwen3').plainTools, gateway.reviewer(gateway.model('qwen3'))]).toEqual([
    true,
    undefined,
  ]);
  expect(() =>
    routeFor({ ...DEFAULT_SETTINGS, provider: 'foundry' }, { ANTHROPIC_FOUNDRY_RESOURCE: 'evil.test/' }),
  ).toThrow('hyphens');
});
