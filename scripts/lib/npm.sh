check_node() {
  local major minor
  IFS=v. read -r _ major minor _ <<<"$(node --version)"
  ((major > 22 || (major == 22 && minor >= 12) || (major == 20 && minor >= 19))) && return
  note "Building Deskhand needs Node 20.19, or 22.12 or later, and this is Node $major.$minor. Install a newer one."
  return 1
}

# npm writes node_modules/.package-lock.json last, so an interrupted install does not pass.
npm_packages_match() {
  node -e '
    const read = (path) => JSON.parse(fs.readFileSync(path, "utf8")).packages;
    const installed = read("node_modules/.package-lock.json");
    const differs = ([path, { version, optional }]) =>
      path !== "" && (installed[path] && fs.existsSync(path) ? installed[path].version !== version : !optional);
    process.exit(Object.entries(read("package-lock.json")).some(differs) ? 1 : 0);
  ' 2>/dev/null
}

# No package needs its install script.
set_up_npm_packages() {
  npm_packages_match && return
  note 'Installing npm packages…'
  local command=(ci)
  [[ ! -f node_modules/.package-lock.json ]] || command=(install --no-save)
  npm "${command[@]}" --global=false --dry-run=false --include=dev --include=optional --ignore-scripts \
    --no-audit --no-fund --loglevel=error >&2
}
