import { expect, test } from 'vitest';
import { findDistribution, installAdvice, installCommand } from '../../../src/main/util/distribution.ts';

test.each([
  ['NAME="Debian GNU/Linux"\nID=debian\n', 'sudo apt install xdotool xvfb libsecret-tools'],
  ['ID=linuxmint\r\nID_LIKE="ubuntu debian"\r\n', 'sudo apt install xdotool xvfb libsecret-tools'],
  ['ID=fedora', 'sudo dnf install xdotool xorg-x11-server-Xvfb libsecret'],
  ['ID="rocky"\nID_LIKE="rhel centos fedora"', 'sudo dnf install xdotool xorg-x11-server-Xvfb libsecret'],
  ["# A comment\nID=manjaro\nID_LIKE='arch'", 'sudo pacman -S --needed xdotool xorg-server-xvfb libsecret'],
  ['ID="opensuse-tumbleweed"', 'sudo zypper install xdotool xorg-x11-server-Xvfb secret-tool'],
  ['ID=nixos', undefined],
  ['', undefined],
])('the command for %j', (osRelease, command) => {
  expect(installCommand(['xdotool', 'Xvfb', 'secret-tool'], findDistribution(osRelease, false))).toBe(
    command,
  );
});

test('names a package once, and leaves sudo out for root', () => {
  expect(installCommand(['dbus-daemon', 'dbus-send'], findDistribution('ID=debian', true))).toBe(
    'apt install dbus',
  );
});

test('has advice for an unknown system', () => {
  expect(installAdvice(['scrot'], findDistribution(''))).toBe(
    'Install scrot with your system’s package manager.',
  );
});
