export interface FileInfo {
  type: 'file' | 'folder' | 'pipe' | 'socket' | 'device';
  size: number;
  /** The permission bits. */
  mode: number;
}

export interface Entry {
  /** Relative to the listed folder. */
  path: string;
  type: 'folder' | 'link' | 'file';
}

export interface ListOptions {
  /** 1 by default. Links are not followed. */
  depth?: number;
  /** Whether names that start with a dot are listed. True by default. */
  hidden?: boolean;
  /** The most entries to give. Those nearest the top come first. */
  limit?: number;
}

/** A desktop's files, by absolute path (see names.ts). Every expected fault is a Failure that names the path. */
export interface Files {
  /** Refuses anything but a regular file of at most `limit` bytes. */
  read(path: string, limit: number, signal?: AbortSignal): Promise<Uint8Array>;
  /** Follows links. Null means that nothing is there. */
  stat(path: string, signal?: AbortSignal): Promise<FileInfo | null>;
  list(folder: string, options?: ListOptions, signal?: AbortSignal): Promise<Entry[]>;
  /** The path with every link resolved, also when its end does not exist yet. */
  resolve(path: string, signal?: AbortSignal): Promise<string>;
  /** Changes only the content of a file, or makes it and its folders. Follows links. A failure loses nothing. */
  write(path: string, bytes: Uint8Array): Promise<void>;
  /** Like `write`, but refuses when anything has that name. */
  create(path: string, bytes: Uint8Array): Promise<void>;
  /** Removes a file or a link, if it is there. */
  remove(path: string): Promise<void>;
}
