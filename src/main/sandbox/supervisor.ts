import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { childEnvironment } from '../util/environment.ts';

/**
 * Runs a command until it ends or descriptor 3 closes, which the kernel does however Deskhand ends. Then it
 * kills its children until none is left, removes three paths, and kills its own process group, which catches
 * a bubblewrap that was cut off half-way through starting. It is a shell so that killing every process of
 * Deskhand's by name leaves it to do this.
 */
const SCRIPT = `
trap '' PIPE HUP INT
trap : TERM
# Electron passes on descriptors of its own, each of which would be a hole in the sandbox.
for file in /proc/$$/fd/*; do
  fd=\${file##*/}
  ((fd > 3)) && exec {fd}>&-
done
litter=("$1" "$2" "$3"); shift 3
"$@" <&0 3<&- &
echo $! >&3
read -r -u 3 &
wait -n
for ((round = 0; round < 500; round++)); do
  children=()
  for file in /proc/[0-9]*/stat; do
    stat=; read -r -d '' stat <"$file"
    [[ \${stat##*) } == [!Z]" $$ "* ]] && children+=("\${stat%% *}")
  done 2>/dev/null
  ((\${#children[@]})) || break
  kill -KILL "\${children[@]}"
  sleep 0.01
done 2>/dev/null
rm -rf -- "\${litter[@]}"
kill -KILL 0
`;

const PRCTL: Partial<Record<NodeJS.Architecture, number>> = { x64: 157, arm64: 167, arm: 172, ia32: 172 };
/** PR_SET_CHILD_SUBREAPER lasts through exec. Neither Node nor a shell can ask for it. */
const ADOPT_ORPHANS = `syscall(${PRCTL[process.arch] ?? 167}, 36, 1, 0, 0, 0) == 0 or die "prctl: $!"; exec @ARGV`;
const GRACE_MS = 3000;

export interface Supervisor {
  input: Socket;
  output: Socket;
  /** The command's process id. */
  pid: Promise<number>;
  /** Settles when every process has ended. */
  ended: Promise<void>;
  errors(): string;
  stop(): Promise<void>;
}

/** Keeps the end of what a stream says, for messages about faults. */
export function tailOf(stream: Readable): () => string {
  let tail = '';
  stream.setEncoding('utf8').on('data', (text: string) => {
    tail = (tail + text).slice(-600);
  });
  return () => tail.trim();
}

/**
 * The command must end when its stdin does. `adoptOrphans` is for one with no PID namespace of its own, whose
 * daemons would otherwise get away. Nothing here keeps Deskhand's process alive.
 */
export function startSupervisor(
  command: string[],
  { litter, adoptOrphans }: { litter: [string, string, string]; adoptOrphans: boolean },
): Supervisor {
  const shell = ['--norc', '-c', SCRIPT, 'deskhand-supervisor', ...litter, ...command];
  const child = spawn(
    adoptOrphans ? 'perl' : 'bash',
    adoptOrphans ? ['-e', ADOPT_ORPHANS, 'bash', ...shell] : shell,
    {
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
      env: { PATH: childEnvironment().PATH },
      cwd: '/',
      detached: true,
    },
  );
  const [input, output, stderr, lifeline] = child.stdio as unknown as [Socket, Socket, Socket, Socket];
  for (const stream of [input, output, stderr, lifeline]) stream.on('error', () => {}).unref();
  child.unref();
  const errors = tailOf(stderr);
  const pid = new Promise<number>((resolve) => lifeline.once('data', (line) => resolve(Number(line))));
  const ended = new Promise<void>((resolve) => {
    child.on('error', () => resolve()).on('close', () => resolve());
    child.on('exit', () => {
      input.destroy();
      lifeline.destroy();
      setTimeout(resolve, GRACE_MS).unref();
    });
  });

  async function stop(): Promise<void> {
    input.destroy();
    const impatience = setTimeout(() => lifeline.destroy(), GRACE_MS);
    child.ref();
    await ended;
    clearTimeout(impatience);
  }
  return { input, output, pid, ended, errors, stop };
}
