const MAX_LENGTH = 120;

/** A command as a message shows it: its JSON, cut short. */
export function quoteCommand(command: unknown): string {
  const text = JSON.stringify(command);
  return text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}...` : text;
}
