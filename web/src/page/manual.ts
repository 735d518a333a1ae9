import { THEME_KEY, withStorage } from "./storage.ts";

// The manual and its demos take the theme that was chosen in the playground.
function followTheme() {
  const theme = withStorage((storage) => storage.getItem(THEME_KEY)) ?? "";
  for (const element of document.querySelectorAll(":root, gen-playground"))
    element.setAttribute("theme", theme);
}

followTheme();
addEventListener("storage", followTheme);

// On a phone the contents would push the page out of sight.
const narrow = matchMedia("(width < 860px)");
const foldContents = () => document.querySelector("nav details")?.toggleAttribute("open", !narrow.matches);
foldContents();
narrow.addEventListener("change", foldContents);
document.querySelector("nav [aria-current]")?.scrollIntoView({ block: "nearest" });

const form = document.querySelector("form");
const [field, results] = [form?.querySelector("input"), form?.querySelector("ul")];
let search: ReturnType<typeof import("./search.ts").loadSearch> | undefined;

async function showResults() {
  if (!field || !results) return;
  search ??= import("./search.ts").then(({ loadSearch }) => loadSearch());
  try {
    const find = await search;
    results.replaceChildren(...(field.value.trim() ? find(field.value) : []));
  } catch {
    search = undefined;
    const textContent = "The search could not be loaded. Check the connection.";
    results.replaceChildren(Object.assign(document.createElement("li"), { textContent }));
  }
}

field?.addEventListener("input", showResults);
results?.addEventListener("click", () => results.replaceChildren());
form?.addEventListener("submit", async (event) => {
  event.preventDefault();
  await showResults();
  results?.querySelector("a")?.click();
});
