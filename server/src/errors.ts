/** A fault in what the user gave us. Its message is one line that names the cause and the remedy. */
export class UserError extends Error {
  constructor(
    message: string,
    /** Lets an adapter show a state of its own instead of an error. */
    readonly code: "no-repository" | "unsupported-layout" | "invalid-input" = "invalid-input",
  ) {
    super(message);
  }
}
