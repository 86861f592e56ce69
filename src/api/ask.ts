/**
 * A parameter of this type is hidden from the model, and puts a question to the user. It gives their checked answer, or
 * undefined if they decline.
 */
export interface Ask<Form> {
  (message: string): Promise<Form | undefined>;
  /** Never set: it lets toolgen find the form through aliases. */
  readonly "~form"?: Form;
}
