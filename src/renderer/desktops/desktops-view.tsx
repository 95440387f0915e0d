export function DesktopsView() {
  return null;
}
