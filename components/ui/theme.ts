export const THEME_COOKIE = 'ownerscope-theme';

const YEAR_SECONDS = 365 * 24 * 3600;
const SYSTEM_DARK = '(prefers-color-scheme: dark)';

export function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === 'dark' : matchMedia(SYSTEM_DARK).matches;
  dataset.theme = isDark ? 'light' : 'dark';
  document.cookie = `${THEME_COOKIE}=${dataset.theme}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
}

/** For what CSS cannot repaint by itself, such as a canvas. */
export function onThemeChange(listener: () => void): () => void {
  const system = matchMedia(SYSTEM_DARK);
  const observer = new MutationObserver(listener);
  observer.observe(document.documentElement, { attributeFilter: ['data-theme'] });
  system.addEventListener('change', listener);
  return () => {
    observer.disconnect();
    system.removeEventListener('change', listener);
  };
}
