import { join } from 'node:path';
import {
  type AuthProvider,
  auth,
  extractWWWAuthenticateParams,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import type { Connector, ServerOf } from '../../shared/connectors.ts';
import { SecretValue } from '../../shared/secrets.ts';
import { createRedactor } from '../secrets/redactor.ts';
import type { Vault } from '../secrets/vault.ts';
import { parsedOrUndefined } from '../store/documents.ts';
import { waitForLock } from '../util/lock.ts';
import { lastingPlace, loginEntry } from './credentials.ts';

/** What a sign-in leaves. The SDK stamps both parts with their issuer, and gives them to no other. */
export interface Grant {
  redirect: string;
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
}

/** The SDK's view of a grant, which it fills in as it goes. */
export function providerFor(grant: Grant, state: string, redirect: (url: URL) => void): OAuthClientProvider {
  let verifier = '';
  let discovered: OAuthDiscoveryState | undefined;
  return {
    redirectUrl: grant.redirect,
    clientMetadata: {
      client_name: 'Deskhand',
      redirect_uris: [grant.redirect],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    sdkLogger: {},
    state: () => state,
    clientInformation: () => grant.client,
    saveClientInformation: (client) => void Object.assign(grant, { client }),
    tokens: () => grant.tokens,
    saveTokens: ({ id_token: _, ...tokens }) => void Object.assign(grant, { tokens }),
    codeVerifier: () => verifier,
    saveCodeVerifier(given) {
      verifier = given;
    },
    discoveryState: () => discovered,
    saveDiscoveryState(given) {
      discovered = given;
    },
    invalidateCredentials: () => void Object.assign(grant, { tokens: undefined }),
    redirectToAuthorization: redirect,
  };
}

/** One connector's OAuth tokens, kept in the vault. */
export class Login {
  readonly #entry: string;
  readonly #vault: Vault;
  readonly #lock: string;
  readonly #known = new Set<string>();
  #redactor = createRedactor([]);

  constructor({ name }: Connector, vault: Vault, dataFolder: string) {
    this.#entry = loginEntry(name);
    this.#vault = vault;
    this.#lock = join(dataFolder, 'secrets', `${this.#entry}.lock`);
  }

  redact(text: string): string {
    return this.#known.size > 0 ? this.#redactor.redact(text) : text;
  }

  async save(grant: Grant): Promise<void> {
    this.#hide(grant);
    const text = JSON.stringify(grant);
    const place = (await this.#vault.placeOf(this.#entry)) ?? (await lastingPlace(this.#vault));
    // The keyring's program cuts off what is longer than a secret may be.
    await this.#vault.set(this.#entry, text, SecretValue.safeParse(text).success ? place : 'file');
  }

  /** Sends the token, and renews it when it is refused. It never asks the person. Undefined before a sign-in. */
  async bearer({ url }: ServerOf<'http'>): Promise<AuthProvider | undefined> {
    let token = (await this.#read())?.tokens?.access_token;
    if (!token) return undefined;
    const onUnauthorized: AuthProvider['onUnauthorized'] = async ({ response, fetchFn }) => {
      // A refresh token may work only once, and other tasks share it.
      const lock = await waitForLock(this.#lock);
      try {
        const grant = await this.#read();
        if (grant?.tokens?.refresh_token && grant.tokens.access_token === token) {
          const { resourceMetadataUrl } = extractWWWAuthenticateParams(response);
          const provider = providerFor(grant, '', () => {});
          const result = await auth(provider, { serverUrl: url, resourceMetadataUrl, fetchFn });
          if (result === 'AUTHORIZED') await this.save(grant);
        }
        if (!grant?.tokens || grant.tokens.access_token === token) throw new UnauthorizedError();
        token = grant.tokens.access_token;
      } finally {
        lock.release();
      }
    };
    return { token: async () => token, onUnauthorized };
  }

  async #read(): Promise<Grant | undefined> {
    const grant = parsedOrUndefined((await this.#vault.get(this.#entry)) ?? '') as Grant | undefined;
    if (grant) this.#hide(grant);
    return grant;
  }

  #hide({ tokens, client }: Grant): void {
    for (const value of [tokens?.access_token, tokens?.refresh_token, client?.client_secret])
      if (value) this.#known.add(value);
    this.#redactor = createRedactor(
      [...this.#known].map((value) => ({ value, placeholder: () => '[token]' })),
    );
  }
}
