import { Failure, parseOrFail } from '../../shared/problem.ts';
import {
  BaseUrl,
  HostLabel,
  PROVIDER_NAMES,
  Provider,
  REVIEWER_MODEL,
} from '../../shared/tasks/providers.ts';
import type { Settings } from '../../shared/tasks/settings.ts';
import { localModel, type ModelInfo, modelInfo } from './models.ts';

/** Where requests go, and what the models there can do. It holds no key. */
export interface Route {
  provider: Provider;
  /** Empty means the provider's own address. */
  baseUrl: string;
  /** A cloud's region, or Foundry's resource. */
  place: string;
  project: string;
  /** Why no request can be sent yet. */
  obstacle?: Failure;
  model(id: string): ModelInfo;
  /** The model that reviews a task of that model's. With none, what is unknown asks. */
  reviewer(task: ModelInfo): ModelInfo | undefined;
  /** What the provider calls the model. */
  wireId(id: string): string;
}

/** Vertex dates the models before 4.6. */
const VERTEX_IDS: Record<string, string> = {
  'claude-opus-4-5': 'claude-opus-4-5@20251101',
  'claude-haiku-4-5': 'claude-haiku-4-5@20251001',
};

const lacking = (provider: Provider, what: string, variable: string): Failure =>
  new Failure(`${PROVIDER_NAMES[provider]} needs ${what}.`, `Enter it in Settings, or set ${variable}.`, {
    remedy: 'settings',
  });

export function chosenProvider({ provider }: Pick<Settings, 'provider'>, env: NodeJS.ProcessEnv): Provider {
  return parseOrFail(Provider, env.DESKHAND_PROVIDER?.trim().toLowerCase() || provider, 'DESKHAND_PROVIDER');
}

/** Anthropic's own API, or a gateway in front of it. */
export function anthropicRoute(baseUrl = ''): Route {
  // Behind a gateway, another name may be another maker's model, which gets no schema for a built-in tool.
  const isOther = (id: string): boolean => baseUrl !== '' && !/claude/i.test(id);
  return {
    provider: 'anthropic',
    baseUrl,
    place: '',
    project: '',
    model: (id) => ({ ...modelInfo(id), ...(isOther(id) && { plainTools: true, compacts: false }) }),
    reviewer({ id }) {
      if (isOther(id)) return undefined;
      // A gateway that has its own spelling of one model has it for all.
      const prefix = id.slice(0, Math.max(0, id.toLowerCase().lastIndexOf('claude')));
      const dotted = /\d\.\d/.test(id.slice(prefix.length));
      return modelInfo(prefix + (dotted ? REVIEWER_MODEL.replace(/-(\d)$/, '.$1') : REVIEWER_MODEL));
    },
    wireId: (id) => id,
  };
}

/** The environment goes before the settings. */
export function routeFor(settings: Settings, env: NodeJS.ProcessEnv): Route {
  const provider = chosenProvider(settings, env);
  const address = (variable: string): string => parseOrFail(BaseUrl, env[variable] ?? '', variable);
  const label = (variable: string): string => parseOrFail(HostLabel, env[variable] ?? '', variable);
  const plain = { ...anthropicRoute(), provider };
  switch (provider) {
    case 'anthropic': {
      const override = address('ANTHROPIC_BASE_URL');
      if (override || !settings.baseUrlRefused) return anthropicRoute(override || settings.baseUrl);
      const obstacle = new Failure(
        'The Base URL was refused, so the key was sent nowhere.',
        'Put the Base URL right in Settings.',
        { remedy: 'settings' },
      );
      return { ...plain, obstacle };
    }
    case 'bedrock': {
      // Other tools set these variables for their own work, so here the choice in Settings goes first.
      const place = settings.bedrock.region || label('AWS_REGION') || label('AWS_DEFAULT_REGION');
      return {
        ...plain,
        baseUrl: address('ANTHROPIC_BEDROCK_BASE_URL'),
        place,
        obstacle: place ? undefined : lacking(provider, 'a region', 'AWS_REGION'),
        model: (id) => ({ ...modelInfo(id), compacts: false }),
        // The reviewer stays in the task's part of the world, which an inference profile's own address does not tell.
        reviewer: (task) =>
          /application-inference-profile/.test(task.id) ? undefined : plain.reviewer(task),
        wireId: (id) => (id.startsWith('claude-') ? `global.anthropic.${id}` : id),
      };
    }
    case 'vertex': {
      const project = env.ANTHROPIC_VERTEX_PROJECT_ID?.trim() || settings.vertex.project;
      return {
        ...plain,
        baseUrl: address('ANTHROPIC_VERTEX_BASE_URL'),
        place: label('CLOUD_ML_REGION') || settings.vertex.region || 'global',
        project,
        obstacle: project ? undefined : lacking(provider, 'a project', 'ANTHROPIC_VERTEX_PROJECT_ID'),
        model: (id) => ({ ...modelInfo(id), bodyBytes: 30_000_000 }),
        wireId: (id) => VERTEX_IDS[id] ?? id.replace(/-(\d{8})$/, '@$1'),
      };
    }
    case 'foundry': {
      const { resource, deployments } = settings.foundry;
      const baseUrl = address('ANTHROPIC_FOUNDRY_BASE_URL');
      const place = label('ANTHROPIC_FOUNDRY_RESOURCE') || resource;
      return {
        ...plain,
        baseUrl,
        place,
        obstacle:
          baseUrl || place ? undefined : lacking(provider, 'a resource', 'ANTHROPIC_FOUNDRY_RESOURCE'),
        model: (id) => ({ ...modelInfo(id), bodyBytes: 32_000_000 }),
        wireId: (id) => (Object.hasOwn(deployments, id) && deployments[id]) || id,
      };
    }
    case 'local': {
      const { local } = settings;
      const baseUrl = address('DESKHAND_LOCAL_URL') || local.baseUrl;
      return {
        ...plain,
        baseUrl,
        obstacle: baseUrl ? undefined : lacking(provider, 'its server’s address', 'DESKHAND_LOCAL_URL'),
        // A task that was written for Claude goes on with the model that this server has.
        model: (id) =>
          localModel((id !== local.reviewer && modelInfo(id).listed && local.model) || id, local),
        reviewer: () => (local.reviewer ? localModel(local.reviewer, local) : undefined),
      };
    }
  }
}
