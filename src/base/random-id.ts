/** A version 4 UUID. Not `crypto.randomUUID`, which browsers withhold from pages served over plain HTTP. */
export function randomId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(36));
  return 'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, (digit, place: number) =>
    (digit === 'x' ? bytes[place]! & 15 : 8 + (bytes[place]! & 3)).toString(16),
  );
}
