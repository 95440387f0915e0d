/** Deskhand's own settings and keys, and what Electron adds to the environment for itself. */
const PRIVATE =
  /^(ANTHROPIC_|DESKHAND_|ELECTRON_)|^(AWS_BEARER_TOKEN_BEDROCK|NO_AT_BRIDGE|GDK_BACKEND|CHROME_DESKTOP|FC_FONTATIONS)$/;

/** The person's environment, fit for a program that Deskhand starts. Pass it with `extendEnv: false`. */
export function childEnvironment(extra: Record<string, string | undefined> = {}): Record<string, string> {
  const inherited = Object.entries(process.env).filter(
    ([name, value]) => !PRIVATE.test(name) && !(name === 'DBUS_SESSION_BUS_ADDRESS' && value === 'disabled:'),
  );
  const merged = Object.entries({ ...Object.fromEntries(inherited), ...extra });
  return Object.fromEntries(merged.filter((pair): pair is [string, string] => pair[1] !== undefined));
}
