/** Returns the name of the tool that a `{@link}` target refers to, if any. */
export type LinkResolver = (target: string) => string | undefined;

const INLINE_LINK = /\{@link(?:code|plain)?\s+([^\s|}]+)\s*\|?([^}]*)\}/g;

function linkText(target: string, label: string, resolveLink: LinkResolver): string {
  const tool = resolveLink(target.replace(/\(\)$/, ""));
  if (tool === undefined) return label || target;
  // A model can only call a tool by its published name.
  return label === "" || label === target || label === tool ? tool : `${label} (${tool})`;
}

/** Joins paragraphs into the text that a model reads. Line breaks stay, and links become words. */
export function prose(paragraphs: readonly string[], resolveLink: LinkResolver): string {
  const texts = paragraphs.map((paragraph) => paragraph.trim());
  const joined = texts.filter((text) => text !== "").join("\n\n");
  if (!/[@\\]|\n{3}/.test(joined)) return joined;
  return joined
    .replace(INLINE_LINK, (_link, target: string, label: string) =>
      linkText(target, label.trim().replace(/\s+/g, " "), resolveLink),
    )
    .replace(/\{@inheritDoc[^{}]*\}|(?<!\S)@inheritDoc(?!\S)/gi, "")
    .replaceAll("*\\/", "*/")
    .replace(/(^|\s)\\@/g, "$1@")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

export function deprecationNote(reason: string): string {
  return reason.trim() === "" ? "Deprecated." : `Deprecated: ${reason.trim()}`;
}
