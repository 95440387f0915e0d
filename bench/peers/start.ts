/** Installs the peers from npm, and runs each with its telemetry off and no network. */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import type { TestDisplay } from '../../test/support/display.ts';
import { tempFolder } from '../../test/support/temp.ts';

export const PEERS = {
  'cua-driver': { from: '@trycua/cua-driver', version: '0.34.0' },
  'computer-use-mcp': { from: 'computer-use-mcp', version: '1.8.0' },
};
export type PeerName = keyof typeof PEERS;

const NO_TELEMETRY = {
  DO_NOT_TRACK: '1',
  CUA_TELEMETRY_ENABLED: 'false',
  CUA_DRIVER_RS_TELEMETRY_ENABLED: 'false',
};

/** BENCH_PEERS names a folder to keep them in between runs. */
export async function installPeers(): Promise<string> {
  const folder = process.env.BENCH_PEERS ?? tempFolder();
  mkdirSync(folder, { recursive: true });
  const dependencies = Object.fromEntries(Object.values(PEERS).map(({ from, version }) => [from, version]));
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies }));
  copyFileSync(join(import.meta.dirname, 'host.mjs'), join(folder, 'host.mjs'));
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--prefer-offline'];
  await promisify(execFile)('npm', ['install', ...flags], { cwd: folder });
  return folder;
}

export function startPeer(name: PeerName, folder: string, display: TestDisplay) {
  const confined = '--dev-bind / / --unshare-net --die-with-parent'.split(' ');
  const child = spawn('bwrap', [...confined, 'node', 'host.mjs', name], {
    cwd: folder,
    env: { ...display.env, ...NO_TELEMETRY },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const closed = once(child, 'close');
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    /** Clicks, and takes a screenshot. The time is taken beside the peer, so it has none of this pipe in it. */
    async step(point: number[]): Promise<{ time: number; data: string }> {
      child.stdin.write(`${JSON.stringify(point)}\n`);
      const { value } = await lines.next();
      if (!value) throw new Error(`${name} has ended`);
      return JSON.parse(value);
    },
    async stop() {
      child.stdin.end();
      await closed;
    },
  };
}
