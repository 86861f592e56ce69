import { styleText } from "node:util";

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";
export type Paint = (style: Style, text: string) => string;

export const withoutColour: Paint = (_style, text) => text;
export const colourText: Paint = (style, text) => styleText(style, text, { validateStream: false });
