import { createClient } from '../../src/main/model/client.ts';
import { anthropicRoute } from '../../src/main/model/route.ts';

export const clientAt = (baseUrl: string, apiKey: string) =>
  createClient({ route: anthropicRoute(baseUrl), apiKey });
