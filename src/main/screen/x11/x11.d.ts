/** The x11 package ships no types. What it does is described in protocol.ts. */
declare module 'x11' {
  import type { Duplex } from 'node:stream';

  interface ClientOptions {
    display: string;
    stream: Duplex;
    /** The data is binary, as a Latin-1 string. */
    auth: { name: string; data: string };
    disableBigRequests: boolean;
  }

  const x11: {
    createClient(
      options: ClientOptions,
      ready: (error: Error | undefined, setup: import('./protocol.ts').Setup) => void,
    ): import('./protocol.ts').Client;
    /** By `XK_` and the name. A description begins with the keysym's character in brackets, if it has one. */
    keySyms: Record<string, { code: number; description: string | null } | 0>;
  };
  export default x11;
}
