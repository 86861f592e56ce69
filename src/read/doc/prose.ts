/** Gives the published name of the tool that a link's target stands for, if it is one. */
export type ToolNamed = (target: string) => string | undefined;

const LINK = /\{@link(?:code|plain)?\s+([^\s|}]+)\s*\|?([^}]*)\}/g;

function linkText(target: string, label: string, toolNamed: ToolNamed): string {
  const tool = toolNamed(target.replace(/\(\)$/, ""));
  if (tool === undefined) return label || target;
  // A model can only call a tool by its published name.
  return label === "" || label === target || label === tool ? tool : `${label} (${tool})`;
}

/** Joins paragraphs into the text that a model reads. Line breaks stay, and links become words. */
export function prose(paragraphs: readonly string[], toolNamed: ToolNamed): string {
  let joined = "";
  for (const paragraph of paragraphs) {
    const text = paragraph.trim();
    if (text !== "") joined = joined === "" ? text : `${joined}\n\n${text}`;
  }
  if (!/[@\\]|\n{3}/.test(joined)) return joined;
  return joined
    .replace(LINK, (_link, target: string, label: string) =>
      linkText(target, label.trim().replace(/\s+/g, " "), toolNamed),
    )
    .replace(/\{@inheritDoc[^{}]*\}/gi, "")
    .replaceAll("*\\/", "*/")
    .replace(/(^|\s)\\@/g, "$1@")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

export function deprecationNote(reason: string): string {
  return reason.trim() === "" ? "Deprecated." : `Deprecated: ${reason.trim()}`;
}
