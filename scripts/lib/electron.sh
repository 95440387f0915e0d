ELECTRON=node_modules/electron

electron_is_ready() { [[ -x $ELECTRON/dist/electron && -f $ELECTRON/path.txt ]]; }

# With these two in place, npx, electron-vite and Playwright all find the binary.
link_electron() {
  ln -sfn "$(readlink -f "$1")" "$ELECTRON/dist"
  printf electron >"$ELECTRON/path.txt"
}

download_electron() {
  [[ -z ${ELECTRON_SKIP_BINARY_DOWNLOAD:-} ]] || return 1
  note 'Downloading Electron…'
  local output
  output=$(timeout --foreground 900 node "$ELECTRON/install.js" 2>&1) && electron_is_ready && return
  note "Electron's own download failed: ${output%%$'\n'*}"
  rm -rf "$ELECTRON/dist"
  return 1
}

set_up_electron() {
  electron_is_ready && return
  rm -rf "$ELECTRON/dist"
  if [[ -x ${ELECTRON_OVERRIDE_DIST_PATH:-/nowhere}/electron ]]; then
    link_electron "$ELECTRON_OVERRIDE_DIST_PATH"
    return
  fi
  download_electron && return

  note "Using conda-forge's build of Electron, which is fit for running and testing but not for releases."
  local dist
  if dist=$(scripts/electron-from-conda "${XDG_CACHE_HOME:-$HOME/.cache}/deskhand"); then
    link_electron "$dist"
    return
  fi
  note 'Electron could not be installed. Do one of these, and try again:' \
    "  - allow its own download: unset ELECTRON_SKIP_BINARY_DOWNLOAD, or set ELECTRON_MIRROR to a mirror" \
    '  - set ELECTRON_OVERRIDE_DIST_PATH to a folder that holds an unpacked Electron'
  has micromamba ||
    note "  - install micromamba, a small client for conda-forge: https://mamba.readthedocs.io"
  return 1
}

# Chromium's sandbox needs user namespaces, which Ubuntu 24.04 withholds, or else a helper owned by root.
set_up_chromium_sandbox() {
  local helper
  helper=$(readlink -f "$ELECTRON/dist/chrome-sandbox")
  if is_root || [[ -u $helper ]] || unshare --user --map-root-user true 2>/dev/null; then return; fi
  note "This system restricts user namespaces, so Chromium's sandbox needs its helper to be setuid root:" \
    "  sudo chown root: '$helper' && sudo chmod 4755 '$helper'"
  agreed 'Do that now?' && as_root chown root: "$helper" && as_root chmod 4755 "$helper"
}
