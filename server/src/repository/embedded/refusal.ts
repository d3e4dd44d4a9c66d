// How the embedded back end declines what it would otherwise get wrong.
import { UserError } from "../../base/errors";

export function refusal(layout: string): UserError {
  return new UserError(
    `The embedded git back end cannot read ${layout}; it takes the git program, a trusted workspace, and BLAST_RADIUS_GIT unset.`,
    "unsupported-layout",
  );
}
