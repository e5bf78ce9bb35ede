/** The page follows the system between light and dark, until it is switched. Then it remembers. */
const STORAGE_KEY = 'quiesce-playground-theme';
const { style } = document.documentElement;

export function restoreTheme(): void {
  try {
    style.colorScheme = localStorage.getItem(STORAGE_KEY) ?? '';
  } catch {
    // A browser that blocks site data throws on any use of storage, and the page must still open there.
  }
}

export function switchTheme(): void {
  const dark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = dark ? 'light' : 'dark';
  try {
    localStorage.setItem(STORAGE_KEY, style.colorScheme);
  } catch {
    // There, the choice lasts until the page is closed.
  }
}
