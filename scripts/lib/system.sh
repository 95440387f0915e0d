# Installs what the lists in scripts/packages name, on Debian, Ubuntu and their relatives.

apt_get() { as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@" >&2; }
apt_install() { apt_get install -y --no-install-recommends "$@"; }

# A snap has a /tmp of its own and cannot start inside a sandbox, so it does not count.
has_program() {
  local path
  path=$(command -v "$1") && [[ $path != /snap/* ]] &&
    ! { [[ $(head -c 2 "$path" | tr -d '\0') == '#!' ]] && grep -q /snap/bin/ "$path"; }
}

# Prints the packages of these lists that are needed. Many libraries gained "t64" in Ubuntu 24.04 and Debian 13.
missing_packages() {
  local installed package programs program
  installed=$'\n'$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')$'\n'
  sed 's/#.*//' "$@" | while read -r package programs; do
    [[ -n $package && $installed != *$'\n'"$package"$'\n'* && $installed != *$'\n'"$package"t64$'\n'* ]] || continue
    for program in $programs; do
      if has_program "$program"; then continue 2; fi
    done
    echo "$package"
  done | awk '!seen[$0]++'
}

# Prints those of these names that this system offers, other than as a snap's installer. Each call takes a second.
offered_names() {
  LC_ALL=C apt-cache policy "$@" |
    awk '/^[^ ]+:$/ { name = substr($0, 1, length($0) - 1) } $1 == "Candidate:" && $2 != "(none)" && $2 !~ /snap/ { print name }'
}

# Ubuntu has browsers only as snaps, so these two come from their makers.
install_from_maker() (
  work=$(mktemp -d) && chmod 755 "$work" || exit
  trap 'rm -rf "$work"' EXIT
  fetch() { curl --fail --location --silent --show-error --connect-timeout 30 --max-time 900 --output "$work/$1" "$2"; }
  case $1/$(uname -m) in
  chromium/x86_64)
    agreed "This system has Chromium only as a snap. Install Google Chrome's own .deb instead?" &&
      fetch chrome.deb https://dl.google.com/linux/direct/google-chrome-stable_current_amd64.deb &&
      apt_install "$work/chrome.deb"
    ;;
  firefox-esr/x86_64)
    agreed "This system has Firefox only as a snap. Install Mozilla's own Firefox ESR in /usr/local instead?" &&
      fetch firefox.tar 'https://download.mozilla.org/?product=firefox-esr-latest-ssl&os=linux64&lang=en-US' &&
      as_root mkdir -p /usr/local/lib/firefox-esr &&
      as_root tar -xf "$work/firefox.tar" -C /usr/local/lib/firefox-esr --strip-components=1 --no-same-owner &&
      as_root ln -sf /usr/local/lib/firefox-esr/firefox /usr/local/bin/firefox-esr
    ;;
  *) false ;;
  esac
)

set_up_system_packages() {
  if ! has dpkg-query || ! has apt-get; then
    note "This system has no apt, so nothing was checked. It needs the equivalents of the packages in $*."
    return
  fi
  local missing package name names offered=() others=() status=0
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0
  note "These system packages are missing: ${missing[*]}"
  agreed 'Install them with apt?' || return 1

  # One unreachable source fails the update, although the others may have all that is needed.
  apt_get update || true
  names=$(offered_names "${missing[@]}" "${missing[@]/%/t64}")
  for package in "${missing[@]}"; do
    if name=$(grep -Fx "${package}t64" <<<"$names" || grep -Fx "$package" <<<"$names"); then
      offered+=("$name")
    else
      others+=("$package")
    fi
  done
  ((${#offered[@]} == 0)) || apt_install "${offered[@]}" || return 1
  for package in "${others[@]}"; do
    install_from_maker "$package" && continue
    note "apt does not offer $package here, and it was not installed another way."
    status=1
  done
  return "$status"
}
