# Use this through `npm run dist`, which adds the launcher and the licence notices to the folder that
# electron-builder makes, and then packs it.
appId: invalid.deskhand.Deskhand
productName: Deskhand
copyright: Deskhand contributors
directories:
  output: dist
  buildResources: assets

electronDist: node_modules/electron/dist
electronLanguages: [en-GB, en-US]
npmRebuild: false
publish: null

files:
  - out/**
  - assets/*.png
  # Everything but these is bundled into out/.
  - "!node_modules/!(@embedpdf|@napi-rs|playwright-core|x11){,/**}"
  - "!node_modules/playwright-core/lib/{vite,tools/skills}{,/**}"
  - "!node_modules/@embedpdf/pdfium/dist/!(index.js|pdfium.wasm){,/**}"
  - "!node_modules/x11/!(lib|package.json|LICENSE){,/**}"
  - "!node_modules/@napi-rs/*-{musl,wasi}{,/**}"

electronFuses:
  # The commands, and the keeper of each private desktop, run on Electron's Node.
  runAsNode: true
  # Turning this off would also turn off NODE_EXTRA_CA_CERTS, which a company's proxy needs.
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false

linux:
  target: [deb, tar.gz, AppImage]
  executableName: deskhand
  executableArgs: []
  icon: assets/icons
  category: Utility
  maintainer: Deskhand contributors <contributors@deskhand.invalid>
  synopsis: Hand desktop tasks to Claude and stay in charge
  description: >-
    Deskhand is a control panel in which you give Claude a task on an X display or on a private, sandboxed
    desktop, watch it work, and approve what matters. It needs an API key, or a local model.
  desktop:
    entry:
      Comment: Hand desktop tasks to Claude and stay in charge
      Keywords: Claude;agent;automation;tasks;
      StartupWMClass: deskhand

deb:
  packageCategory: utils
  priority: optional
  # The names with t64 are those of Ubuntu 24.04 and Debian 13. They come first, because there apt may
  # otherwise meet the old name with an unrelated package that provides it.
  depends:
    - libc6 (>= 2.28)
    - libgtk-3-0t64 | libgtk-3-0
    - libasound2t64 | libasound2
    - libcups2t64 | libcups2
    - libatspi2.0-0t64 | libatspi2.0-0
    - libnss3
    - libgbm1
    - libudev1
    - libxkbcommon0
    - libnotify4
    - xdotool
    - scrot
    - at-spi2-core
    - xvfb
    - jwm
    - dbus
    - bubblewrap (>= 0.5)
    - attr
    - fontconfig
    - xterm
  recommends:
    # Asking for a version rules out packages that merely provide the name, such as Ubuntu's installers of snaps.
    - chromium (>= 100) | google-chrome-stable | firefox-esr (>= 100)
    - libsecret-tools
    - xdg-utils
    - pkexec
    - mousepad
    - pcmanfm
    - libatk-adaptor
    - libgail-common
    - fonts-noto-core
    - fonts-noto-cjk
    - fonts-noto-color-emoji
