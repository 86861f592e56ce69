/** An expected failure of usage, configuration or input: printed without a stack, with exit code 2. */
export class CouldNotRun extends Error {
  override name = "CouldNotRun";
}
