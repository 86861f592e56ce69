import { appendPointer } from "../../schema/pointer.js";
import { isObject, isText } from "../../support/json.js";
import { quote } from "../../support/quote.js";
import { explodingRepeat } from "../exploding-repeat.js";
import type { Subject } from "../subject.js";

export function checkBacktracking({ sides, report }: Subject): void {
  const check = (pattern: string, pointer: string): void => {
    const repeat = explodingRepeat(pattern);
    if (repeat === undefined) return;
    const message = `the pattern can backtrack without end: ${quote(repeat)} matches some text in many ways, so a short value that nearly fits blocks the process`;
    const hint = "let each text match in one way only, as ^\\w+(\\s\\w+)*$ does in place of ^(\\w+\\s?)*$";
    report("slow-pattern", pointer, message, hint);
  };
  for (const { nodes } of sides) {
    for (const { schema, pointer } of nodes) {
      if (isText(schema.pattern)) check(schema.pattern, `${pointer}/pattern`);
      if (!isObject(schema.patternProperties)) continue;
      for (const key of Object.keys(schema.patternProperties))
        check(key, appendPointer(pointer, "patternProperties", key));
    }
  }
}
