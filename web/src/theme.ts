/* Light or dark: as the system says, until the user picks the other. */
import { createStore, useStore } from "./store";

type Theme = "light" | "dark";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = (): Theme => (prefersDark.matches ? "dark" : "light");
const theme = createStore(systemTheme());

function show(next: Theme): void {
  document.documentElement.dataset.theme = next;
  theme.set(next);
}

/** Browsers may refuse storage, and then the choice lasts as long as the page. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {
    return;
  }
}

export function watchTheme(): void {
  const update = () => {
    show(systemTheme());
    withStorage((storage) => {
      const chosen = storage.getItem("theme");
      if (chosen === "light" || chosen === "dark") show(chosen);
    });
  };
  update();
  prefersDark.addEventListener("change", update);
}

export function toggleTheme(): void {
  const next = theme.get() === "dark" ? "light" : "dark";
  show(next);
  withStorage((storage) => storage.setItem("theme", next === systemTheme() ? "" : next));
}

export const useTheme = () => useStore(theme, (value) => value);
