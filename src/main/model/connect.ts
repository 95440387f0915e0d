import Anthropic from '@anthropic-ai/sdk';
import type { BaseAnthropic } from '@anthropic-ai/sdk/client';
import type { Route } from './route.ts';

const ANTHROPIC_URL = 'https://api.anthropic.com';

export interface ApiAccess {
  route: Route;
  /** Unset where the system's sign-in is used, or none is needed. */
  apiKey?: string;
  env?: NodeJS.ProcessEnv;
  /** The window passes Electron's, which follows the system's proxy settings. */
  fetch?: typeof fetch;
}

export type Sdk = BaseAnthropic & { beta: { messages: Pick<Anthropic['beta']['messages'], 'create'> } };

/** Only the chosen provider's package is loaded. */
export async function connect({ route, apiKey, env = {}, fetch }: ApiAccess): Promise<Sdk> {
  // Retries happen in the loop, where the person can see them.
  const common = { fetch, maxRetries: 0, logLevel: 'off' } as const;
  const { baseUrl, place, project } = route;
  switch (route.provider) {
    case 'anthropic':
    case 'local':
      return new Anthropic({
        ...common,
        baseURL: baseUrl || ANTHROPIC_URL,
        apiKey: apiKey ?? 'none',
        authToken: null,
        // The SDK sends a bearer token, and many servers read only this.
        defaultHeaders: baseUrl && baseUrl !== ANTHROPIC_URL ? { 'x-api-key': apiKey ?? 'none' } : undefined,
      });
    case 'bedrock': {
      const { AnthropicBedrock } = await import('@anthropic-ai/bedrock-sdk');
      const options = { ...common, baseURL: baseUrl || undefined, awsRegion: place, apiKey: apiKey ?? null };
      const { AWS_ACCESS_KEY_ID: awsAccessKey, AWS_SECRET_ACCESS_KEY: awsSecretKey } = env;
      return awsAccessKey && awsSecretKey
        ? new AnthropicBedrock({
            ...options,
            awsAccessKey,
            awsSecretKey,
            awsSessionToken: env.AWS_SESSION_TOKEN,
          })
        : new AnthropicBedrock(options);
    }
    case 'vertex': {
      const [{ AnthropicVertex }, { OAuth2Client }] = await Promise.all([
        import('@anthropic-ai/vertex-sdk'),
        import('google-auth-library'),
      ]);
      const authClient = apiKey ? new OAuth2Client({ credentials: { access_token: apiKey } }) : undefined;
      return new AnthropicVertex({
        ...common,
        baseURL: baseUrl,
        region: place,
        projectId: project,
        authClient,
      });
    }
    case 'foundry': {
      const { AnthropicFoundry } = await import('@anthropic-ai/foundry-sdk');
      const address = baseUrl ? { baseURL: baseUrl, resource: null } : { baseURL: null, resource: place };
      return new AnthropicFoundry({ ...common, ...address, apiKey, authToken: null });
    }
  }
}
