import type { ComponentChildren, JSX } from "preact";

interface NoticeProps {
  kind?: "info" | "good" | "warning" | "error";
  children?: ComponentChildren;
}

/** A message that screen readers announce. With nothing to say, it draws nothing. */
export function Notice({ kind = "info", children }: NoticeProps): JSX.Element | null {
  if (!children) return null;
  return (
    <div class={`notice ${kind}`} role={kind === "error" ? "alert" : "status"}>
      {children}
    </div>
  );
}
