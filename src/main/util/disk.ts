// The file system, for any path that a person or a task chooses. Electron's `node:fs` takes each `*.asar` file for
// a folder, which only Deskhand's own packaged code needs.
import nodeFs from 'node:fs';

const fs = (process.getBuiltinModule('original-fs') as typeof nodeFs | undefined) ?? nodeFs;

export const { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, rmSync, rmdirSync, statSync } =
  fs;
export const {
  access,
  chmod,
  copyFile,
  link,
  lstat,
  mkdir,
  mkdtemp,
  open,
  opendir,
  readdir,
  readlink,
  rename,
  rm,
  rmdir,
  stat,
  symlink,
  unlink,
  utimes,
  writeFile,
} = fs.promises;
