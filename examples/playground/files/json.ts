/** JSON in files. Errors are sentences for the person who chose one. */
const MAX_MEGABYTES = 64;

export async function readBytes(file: Blob): Promise<ArrayBuffer> {
  if (file.size > MAX_MEGABYTES * 2 ** 20) throw new Error(`it is larger than ${MAX_MEGABYTES} MB`);
  return file.arrayBuffer();
}

export function parseJson(bytes: ArrayBuffer): unknown {
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error('it is not UTF-8 text; if it is UTF-16, as Windows PowerShell writes, save it again as UTF-8');
  }
  if (text.trim() === '') throw new Error('it is empty');
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`it is not JSON (${(error as Error).message}); write it with JSON.stringify`, { cause: error });
  }
}

export function downloadJson(name: string, value: unknown): void {
  const href = URL.createObjectURL(new Blob([JSON.stringify(value)], { type: 'application/json' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
