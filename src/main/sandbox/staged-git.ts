/**
 * An overlay cannot rename a folder that lies below it, and `git mv` does not fall back on copying. `mv` does, so
 * moving the folder away and back leaves one that Git can rename. A hard link there copies its source, which a local
 * `git clone` takes for an attack. This is the body of a Bash function.
 */
export const STAGED_GIT = `() {
  if [ "\${1-}" = mv ] && [ $# -gt 2 ]; then
    local source aside
    for source in "\${@:2:$#-2}"; do
      source=\${source%/}; aside=$source.moving-$$
      [ -d "$source" ] && [ ! -L "$source" ] && [ ! -e "$aside" ] || continue
      command mv -T -- "$source" "$aside" 2>/dev/null && command mv -T -- "$aside" "$source" && continue
      command cp -an -- "$aside/." "$source" 2>/dev/null || :
      [ ! -d "$source" ] || command rm -rf -- "$aside"
    done
  fi
  [ "\${1-}" != clone ] || set -- clone --no-hardlinks "\${@:2}"
  command git "$@"
}`;
