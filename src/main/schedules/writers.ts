import { lstat, readdir, readlink } from '../util/disk.ts';

/** Whether one of the person's programs has a file open for writing. `path` has no link in it. */
export async function isBeingWritten(path: string): Promise<boolean> {
  const writes = async (link: string): Promise<boolean> =>
    // The link's own permissions say how the file was opened.
    (await readlink(link)) === path && ((await lstat(link)).mode & 0o200) !== 0;
  for (const pid of (await readdir('/proc')).filter((name) => /^\d+$/.test(name))) {
    const open = await readdir(`/proc/${pid}/fd`).catch(() => []);
    const found = await Promise.all(open.map((fd) => writes(`/proc/${pid}/fd/${fd}`).catch(() => false)));
    if (found.includes(true)) return true;
  }
  return false;
}
