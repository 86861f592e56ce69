/** A shorter value is no secret, and hiding it would garble ordinary text. */
const SHORTEST_SECRET = 8;

/** Replaces each of the values, and the token after a scheme such as `Bearer`, where a server has repeated it. */
export function withoutSecrets(text: string, values: Iterable<string>, replacement: string): string {
  return [...values]
    .flatMap((value) => [value, value.replace(/^\S+ +/, "")])
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .reduce((hidden, secret) => hidden.replaceAll(secret, replacement), text);
}
