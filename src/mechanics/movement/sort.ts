export function sortById(pieces: { id: string }[]): void {
  pieces.sort((a, b) => (a.id < b.id ? -1 : 1));
}
