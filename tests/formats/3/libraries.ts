import { type Static, Type } from "@sinclair/typebox";
import { Exclude, Transform } from "class-transformer";
import { IsEmail } from "class-validator";
import { z } from "zod";

export class Member {
  @Transform(({ value }) => value.trim()) @IsEmail() mail!: string;
  @Exclude({ toPlainOnly: true }) hash?: string = "secret";
}

/** Add a member. Use it when someone joins. @tool @toolgen-ignore untyped-value */
export const join = (member: Member): { data: unknown } => ({ data: member });

export const Lookup = z.object({ ticket: z.coerce.string() });

/** Read a ticket page by page. Use it for a long one. @tool */
export function* pages(input: z.infer<typeof Lookup>): Generator<{ ticket: string }> {
  yield input;
}

export const Order = Type.Object({ size: Type.Integer({ maximum: 5 }) });

/** Turn an order down. Use it when nothing is in stock. @tool */
export const refuse = ({ size }: Static<typeof Order>) => ({
  isError: true,
  content: [{ type: "text", text: `No ${size}.` }],
});

/** Ask the user for a colour. Use it before painting. @tool */
export declare function pickColour(): Promise<string>;
