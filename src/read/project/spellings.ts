// An accent is one code point or two, and a name on disk may have the other form than the same name in a setting.
import type { Disk } from "../../disk/disk.js";

/** A path or pattern as written, then with each of its names in either form. */
export function unicodeSpellings(file: string): string[] {
  let spellings = [""];
  for (const name of file.split(/(?=\/)/)) {
    const forms = [...new Set([name, name.normalize("NFC"), name.normalize("NFD")])];
    spellings = spellings.flatMap((start) => forms.map((form) => start + form));
  }
  return spellings;
}

/** The spelling under which the file or folder exists. */
export function spellingOnDisk(disk: Disk, file: string): string | undefined {
  return unicodeSpellings(file).find((spelling) => disk.kind(spelling) !== "missing");
}
