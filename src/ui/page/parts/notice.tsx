import type { ComponentChildren, JSX } from "preact";

/** Shows what toolgen's own messages put between backticks as code. */
export function Words({ text }: { text: string }): JSX.Element {
  return <>{text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 === 1 ? <code key={at}>{part}</code> : part))}</>;
}

interface NoticeProps {
  kind: "error" | "warning";
  children: ComponentChildren;
}

export function Notice({ kind, children }: NoticeProps): JSX.Element {
  return (
    <div class={`notice ${kind}`} role={kind === "error" ? "alert" : "status"}>
      {typeof children === "string" ? <Words text={children} /> : children}
    </div>
  );
}
