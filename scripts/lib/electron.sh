ELECTRON=node_modules/electron

electron_is_ready() { [[ -x $ELECTRON/dist/electron && -f $ELECTRON/path.txt ]]; }

# With these two in place, npx, electron-vite and Playwright all find the binary.
link_electron() {
  ln -sfn "$(readlink -f "$1")" "$ELECTRON/dist"
  printf electron >"$ELECTRON/path.txt"
}

download_electron() {
  [[ -z ${ELECTRON_SKIP_BINARY_DOWNLOAD:-} && -n $ELECTRON && -w $ELECTRON ]] || return 1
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
  local dist=${ELECTRON_OVERRIDE_DIST_PATH:-/nowhere}
  [[ -x $dist/electron ]] || dist=$(fetch_electron) || return
  electron_is_ready || link_electron "$dist"
}

# Prints the folder of the official Electron or, failing that, of conda-forge's.
fetch_electron() {
  if download_electron; then
    readlink -f "$ELECTRON/dist"
    return
  fi
  note "Using conda-forge's build of Electron, which is fit for running and testing but not for releases."
  scripts/electron-from-conda "${XDG_CACHE_HOME:-$HOME/.cache}/deskhand" && return
  note 'Electron could not be installed. Do one of these, and try again:' \
    "  - allow its own download: unset ELECTRON_SKIP_BINARY_DOWNLOAD, or set ELECTRON_MIRROR to a mirror," \
    '    and if you installed Deskhand with npm, install it again' \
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
