import { useState } from 'react';
import type { z } from 'zod';
import {
  POSITION_LABELS,
  PROVIDER_NAMES,
  ProviderSettings,
  REVIEWER_MODEL,
} from '../../shared/tasks/providers.ts';
import { api } from '../bridge.ts';
import { changeSettings, useProvider, useSetup } from '../stores/setup.ts';
import { Field } from '../widgets/field.tsx';
import { ProblemNote } from '../widgets/note.tsx';
import { numberIn, textIn } from '../widgets/parse.ts';
import { Select } from '../widgets/select.tsx';
import { useWork } from '../widgets/use-work.ts';

const SHAPES = ProviderSettings.shape;
const LABEL_RULE = 'Use letters, digits and hyphens only.';
const NAME_RULE = 'Use up to 200 characters.';

const useSettings = () => useSetup(({ settings }) => settings);
const text = (scope: string, label: string, schema: z.ZodType<string>, rule: string) => ({
  scope,
  label,
  rule,
  parse: textIn(schema),
});

export function ProviderChoice() {
  const override = useSetup(({ info }) => info.providerOverride);
  return (
    <Select
      label="Provider"
      choices={PROVIDER_NAMES}
      value={useProvider()}
      hint={override && 'DESKHAND_PROVIDER is set, and goes before a choice here.'}
      onChange={(provider) => changeSettings({ provider })}
    />
  );
}

export function ProviderFields() {
  const Fields = { anthropic: null, bedrock: Bedrock, vertex: Vertex, foundry: Foundry, local: Local }[
    useProvider()
  ];
  return (
    Fields && (
      <div className="field-grid">
        <Fields />
      </div>
    )
  );
}

function Bedrock() {
  return (
    <Field
      {...text('bedrock', 'Region', SHAPES.bedrock.shape.region, LABEL_RULE)}
      value={useSettings().bedrock.region}
      hint="Such as us-east-1. Left empty, it is AWS_REGION."
      onChange={(region) => changeSettings({ bedrock: { region } })}
    />
  );
}

function Vertex() {
  const { vertex } = useSettings();
  const { shape } = SHAPES.vertex;
  return (
    <>
      <Field
        {...text('vertex', 'Project', shape.project, NAME_RULE)}
        value={vertex.project}
        hint="The project’s id in Google Cloud."
        onChange={(project) => changeSettings({ vertex: { ...vertex, project } })}
      />
      <Field
        {...text('vertex', 'Region', shape.region, LABEL_RULE)}
        value={vertex.region}
        placeholder="global"
        onChange={(region) => changeSettings({ vertex: { ...vertex, region } })}
      />
    </>
  );
}

function Foundry() {
  const { foundry, model } = useSettings();
  const { shape } = SHAPES.foundry;
  return (
    <>
      <Field
        {...text('foundry', 'Resource', shape.resource, LABEL_RULE)}
        value={foundry.resource}
        hint="The name before .services.ai.azure.com."
        onChange={(resource) => changeSettings({ foundry: { ...foundry, resource } })}
      />
      {[...new Set([model, REVIEWER_MODEL])].map((id) => (
        <Field
          key={id}
          {...text('foundry', `Deployment of ${id}`, shape.deployments.valueType, NAME_RULE)}
          value={foundry.deployments[id] ?? ''}
          placeholder={id}
          hint={id === REVIEWER_MODEL && 'It reviews what is unknown.'}
          onChange={(name) =>
            changeSettings({ foundry: { ...foundry, deployments: { ...foundry.deployments, [id]: name } } })
          }
        />
      ))}
    </>
  );
}

const PRICES = { inputPrice: 'Input price', outputPrice: 'Output price' } as const;

function Local() {
  const { local } = useSettings();
  const { shape } = SHAPES.local;
  const change = (part: Partial<typeof local>) => changeSettings({ local: { ...local, ...part } });
  return (
    <>
      <Field
        {...text('local', 'Server', shape.baseUrl, 'Enter an address that starts with https:// or http://.')}
        value={local.baseUrl}
        hint="One that speaks the Messages API, such as Ollama at http://localhost:11434."
        onChange={(baseUrl) => change({ baseUrl })}
      />
      <Field
        {...text('local', 'Model name', shape.model, NAME_RULE)}
        value={local.model}
        hint="It must see pictures and call tools."
        onChange={(model) => change({ model })}
      />
      <Field
        scope="local"
        label="Context size in tokens"
        value={local.contextTokens}
        parse={numberIn(shape.contextTokens)}
        rule="Enter a whole number from 16,000 to 10,000,000."
        hint="As the server is set up, which may be less than the model’s."
        onChange={(contextTokens) => change({ contextTokens })}
      />
      <Select
        label="Positions"
        choices={POSITION_LABELS}
        value={local.positions}
        hint="Qwen3-VL gives thousandths, and Qwen2.5-VL needs steps of 28."
        onChange={(positions) => change({ positions })}
      />
      {(['inputPrice', 'outputPrice'] as const).map((price) => (
        <Field
          key={price}
          scope="local"
          label={PRICES[price]}
          value={local[price]}
          parse={numberIn(shape[price])}
          rule="Enter an amount from 0 to 10,000."
          hint="US dollars for a million tokens."
          onChange={(amount) => change({ [price]: amount })}
        />
      ))}
      <Field
        {...text('local', 'Reviewing model', shape.reviewer, NAME_RULE)}
        value={local.reviewer}
        hint="What it calls harmless runs unasked. With none, you are asked about whatever is unknown."
        onChange={(reviewer) => change({ reviewer })}
      />
    </>
  );
}

export function TryModel() {
  const [done, setDone] = useState('');
  const { busy, problem, run } = useWork();
  const tryIt = () =>
    run(async () => {
      setDone('');
      setDone(await api.tryModel());
    });
  return (
    <div className="stack">
      <div className="row">
        <button type="button" className="button" onClick={tryIt}>
          Can it drive a screen?
        </button>
        <p className="toned field-label" data-tone={busy ? 'plain' : 'good'} role="status">
          {busy ? 'It is looking at a test picture…' : done}
        </p>
      </div>
      <ProblemNote problem={problem} />
    </div>
  );
}
