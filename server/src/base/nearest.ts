// Suggestions for mistyped names.
import { distance } from "fastest-levenshtein";

/** The choice that `given` is most likely a typo of; the first one listed wins a tie. */
export function nearestChoice(given: string, choices: readonly string[]): string | undefined {
  let nearest: string | undefined;
  let least = Math.max(2, Math.floor(given.length / 3)) + 1;
  for (const choice of choices) {
    const edits = distance(given.toLowerCase(), choice.toLowerCase());
    if (edits < least && edits < choice.length) [nearest, least] = [choice, edits];
  }
  return nearest;
}

/** The remedy for a name that is none of `choices`, as the end of a sentence. */
export function suggestChoice(given: string, choices: readonly string[]): string {
  const nearest = nearestChoice(given, choices);
  return nearest === undefined ? `choose from ${choices.join(", ")}` : `did you mean "${nearest}"?`;
}
