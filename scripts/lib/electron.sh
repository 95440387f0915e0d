# The electron package gives the types and lets tools find the binary. The binary is the version in .electron-version.
ELECTRON=node_modules/electron
ELECTRON_VERSION=$(<.electron-version)
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/deskhand

electron_is_ready() { [[ -x $ELECTRON/dist/electron ]] && cmp -s .electron-version "$ELECTRON/set-up-for.txt"; }

# With the first two in place, npx, electron-vite and Playwright all find the binary.
link_electron() {
  ln -sfn "$(readlink -f "$1")" "$ELECTRON/dist"
  printf electron >"$ELECTRON/path.txt"
  cp .electron-version "$ELECTRON/set-up-for.txt"
}

# That version's own package has the downloader and the checksums. It is no dependency of ours, because npm fails with a
# required one whose download fails, and on Node 20 leaves out an optional one.
download_electron() {
  local home=$CACHE/official-$ELECTRON_VERSION output
  local package=$home/node_modules/electron
  if [[ ! -f $package/path.txt ]]; then
    [[ -z ${ELECTRON_SKIP_BINARY_DOWNLOAD:-} ]] || return 1
    note 'Downloading Electron…'
    output=$({
      mkdir -p "$home" && npm install --prefix "$home" --global=false --dry-run=false --no-save --ignore-scripts \
        --no-audit --no-fund --loglevel=error "electron@$ELECTRON_VERSION" >/dev/null &&
        timeout --foreground 900 node "$package/install.js"
    } 2>&1) || {
      note "Electron's own download failed: ${output%%$'\n'*}"
      rm -rf "$home"
      return 1
    }
  fi
  echo "$package/dist"
}

set_up_electron() {
  electron_is_ready && return
  rm -rf "$ELECTRON/dist"
  local dist=${ELECTRON_OVERRIDE_DIST_PATH:-/nowhere}
  [[ -x $dist/electron ]] || dist=$(fetch_electron) || return
  link_electron "$dist"
}

# Prints the folder of the official Electron or, failing that, of conda-forge's.
fetch_electron() {
  download_electron && return
  note "Using conda-forge's build of Electron, which is older, and fit for running and testing but not for releases."
  scripts/electron-from-conda "$CACHE" && return
  note 'Electron could not be installed. Do one of these, and try again:' \
    "  - allow its own download: unset ELECTRON_SKIP_BINARY_DOWNLOAD, or set ELECTRON_MIRROR to a mirror" \
    '  - set ELECTRON_OVERRIDE_DIST_PATH to a folder that holds an unpacked Electron'
  has micromamba ||
    note "  - install micromamba, a small client for conda-forge: https://mamba.readthedocs.io"
  return 1
}

# Ubuntu 24.04 gives user namespaces only to programs with a profile. The programs that they start inherit it.
allow_namespaces() {
  local binary name
  binary=$(readlink -f "$ELECTRON/dist/electron")
  name=deskhand-$(sha256sum <<<"$binary" | cut -c 1-12)
  [[ ! -f /etc/apparmor.d/$name ]] || return 0
  note "AppArmor keeps Chromium's sandbox and private desktops from starting. A profile can allow them for" "  $binary"
  agreed "Add it as /etc/apparmor.d/$name?" || return
  printf 'abi <abi/4.0>,\nprofile %s "%s" flags=(unconfined) {\n  userns,\n}\n' "$name" "$binary" >"$ELECTRON/$name"
  as_root apparmor_parser --replace "$ELECTRON/$name" && as_root install -m 644 "$ELECTRON/$name" /etc/apparmor.d/
}

# Chromium's sandbox needs user namespaces, or else a helper that is setuid root.
set_up_chromium_sandbox() {
  if is_root || unshare --user --map-root-user true 2>/dev/null; then return; fi
  if [[ $(sysctl -n kernel.apparmor_restrict_unprivileged_userns 2>/dev/null) == 1 ]]; then
    allow_namespaces && return
  fi
  local helper
  helper=$(readlink -f "$ELECTRON/dist/chrome-sandbox")
  [[ ! -u $helper ]] || return 0
  note "Without user namespaces, Chromium's sandbox needs its helper to be setuid root:" \
    "  sudo chown root: '$helper' && sudo chmod 4755 '$helper'"
  agreed 'Do that now?' && as_root chown root: "$helper" && as_root chmod 4755 "$helper" && return
  note 'The panel cannot open without that. Commands still work.'
  return 1
}
