// What the Build form holds.

export const ITEM_TYPES = ["string", "integer", "number", "boolean", "object"] as const;
export const PARAMETER_TYPES = [...ITEM_TYPES, "array"] as const;

export type ItemType = (typeof ITEM_TYPES)[number];

export interface DraftParameter {
  name: string;
  type: (typeof PARAMETER_TYPES)[number];
  /** Counts only for an array. */
  itemType: ItemType;
  required: boolean;
  description: string;
  /** As typed: `a, b, "c, d"`. For an array they are those of its items. */
  values: string;
}

export interface ToolDraft {
  name: string;
  description: string;
  parameters: DraftParameter[];
}

export const itemTypeOf = ({ type, itemType }: DraftParameter): ItemType => (type === "array" ? itemType : type);

export const takesValues = (parameter: DraftParameter): boolean =>
  !["boolean", "object"].includes(itemTypeOf(parameter));
