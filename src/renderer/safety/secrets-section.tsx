export function SecretsSection() {
  return null;
}
