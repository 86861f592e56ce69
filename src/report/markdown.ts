/** Inside a code span nothing is markup, a link or a mention. */
export function codeSpan(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = "`".repeat(longest + 1);
  const padding = longest > 0 || text === "" ? " " : "";
  return `${fence}${padding}${text}${padding}${fence}`;
}
