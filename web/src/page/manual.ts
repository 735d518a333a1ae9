import { THEME_KEY, withStorage } from "./storage.ts";

// The manual and its demos take the theme that was chosen in the playground.
function followTheme() {
  const theme = withStorage((storage) => storage.getItem(THEME_KEY)) ?? "";
  for (const element of document.querySelectorAll(":root, gen-playground"))
    element.setAttribute("theme", theme);
}

followTheme();
addEventListener("storage", followTheme);
