const WIDE =
  /^(?:[\p{Emoji_Presentation}\u1100-\u115f\u2e80-\u303e\u3041-\ua4cf\ua960-\ua97f\uac00-\ud7a3\uf900-\ufaff\ufe10-\ufe19\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{1f200}-\u{1f2ff}\u{20000}-\u{3fffd}]|\p{Emoji}\ufe0f)/u;
const WIDTHLESS = /[\p{Mn}\p{Me}\p{Cf}]/gu;

let segmenter: Intl.Segmenter | undefined;

/** How many terminal cells escaped text fills. */
export function displayWidth(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  segmenter ??= new Intl.Segmenter();
  let width = 0;
  for (const { segment } of segmenter.segment(text)) {
    width += WIDE.test(segment) ? 2 : [...segment.replace(WIDTHLESS, "")].length;
  }
  return width;
}
