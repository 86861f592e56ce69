import { effect, signal } from "@preact/signals";
import { type JSX, render } from "preact";
import { BuildView } from "./build/build-view.js";
import { CheckView } from "./check/check-view.js";
import { Notice } from "./parts/notice.js";
import { UNREACHABLE } from "./request.js";
import { followProject, isConnected, kept, project } from "./state.js";
import { QuestionDialog } from "./tools/question.js";
import { ToolsView } from "./tools/tools-view.js";

const VIEWS = [
  { hash: "#tools", label: "Tools", View: ToolsView },
  { hash: "#check", label: "Check", View: CheckView },
  { hash: "#build", label: "Build", View: BuildView },
] as const;

const hash = signal(location.hash);
/** Without a choice, the page follows the system. */
const theme = kept<"light" | "dark" | null>("theme", null);

function switchTheme(): void {
  const isDark = theme.value ? theme.value === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  theme.value = isDark ? "light" : "dark";
}

function App(): JSX.Element {
  const current = VIEWS.find((view) => view.hash === hash.value) ?? VIEWS[0];
  const name = project.value?.name;
  document.title = [current.label, name, "toolgen"].filter(Boolean).join(" · ");
  return (
    <>
      <header class="top">
        <span class="brand">
          <span aria-hidden="true">@</span>toolgen
        </span>
        <nav aria-label="Views">
          {VIEWS.map((view) => (
            <a key={view.hash} href={view.hash} aria-current={view === current ? "page" : undefined}>
              {view.label}
            </a>
          ))}
        </nav>
        <span class="project-name">{name}</span>
        <button type="button" class="quiet theme" aria-label="Switch between light and dark" onClick={switchTheme} />
      </header>
      <main>
        {!isConnected.value && <Notice kind="error">{UNREACHABLE}</Notice>}
        <current.View />
      </main>
      <QuestionDialog />
    </>
  );
}

addEventListener("hashchange", () => {
  hash.value = location.hash;
});
effect(() => {
  document.documentElement.style.colorScheme = theme.value ?? "";
});
followProject();
render(<App />, document.body);
