interface ModuleGraph {
  getModuleInfo(id: string): { importers: readonly string[] } | null;
}

/** The module, and all that loads it without an `import()`. */
function loadersOf(id: string, graph: ModuleGraph): string[] {
  const found = new Set([id]);
  for (const each of found)
    for (const importer of graph.getModuleInfo(each)?.importers ?? []) found.add(importer);
  return [...found];
}

/**
 * Left alone, the bundler splits what the window needs at its start into some ninety files, one for each mix of
 * users. This keeps it in two, without making a thread or the window's first lines load more than they do.
 */
export function startUpChunk(id: string, graph: ModuleGraph): string | null {
  const loaders = loadersOf(id, graph);
  const isFor = (ending: string): boolean => loaders.some((loader) => loader.endsWith(ending));
  if (id.includes('/src/main/app/') || !isFor('/main/app/services.ts') || isFor('/main/app/index.ts'))
    return null;
  if (isFor('/store.entry.ts')) return 'schemas';
  return isFor('.entry.ts') ? null : 'core';
}
