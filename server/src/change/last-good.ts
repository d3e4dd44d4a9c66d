// While a file is half typed, the parser may lose definitions that are still there. The last facts that were whole
// then stand in, moved to where their lines now are, with the definitions around the edited lines marked as edited.
import { diffArrays } from "diff";
import { Facts, Flag, Kind, REFERENCE_WIDTH } from "../facts/facts";
import { mix } from "../facts/hash";
import { pairDefinitions } from "../graph/pairing";

export interface Version {
  text: string;
  facts: Facts;
}

const MAX_EDITED_LINES = 2000;

/** The facts to use for half-typed code: its own, unless the parser lost or garbled a definition of the good version. */
export function steadyFacts(good: Version, broken: Version): Facts {
  const carried = carryForward(good, broken);
  const gaps = broken.facts.notes.gaps ?? [];
  const isMisread = pairDefinitions(broken.facts, good.facts).some((pair, index) => {
    const [was, is, moved] = [
      good.facts.definitions[index]!,
      broken.facts.definitions[pair],
      carried.definitions[index]!,
    ];
    if (was.flags & Flag.Local || was.kind === Kind.Module) return false;
    if (!is) return true;
    const isEdited = moved.bodyHash !== was.bodyHash;
    const hasGap = gaps.some((line) => Math.min(is.startLine, moved.startLine) - 1 <= line && line <= is.endLine);
    return is.signatureHash === was.signatureHash ? !isEdited && is.bodyHash !== was.bodyHash : !isEdited || hasGap;
  });
  return isMisread ? carried : broken.facts;
}

function carryForward(good: Version, broken: Version): Facts {
  const [before, after] = [good.text.split("\n"), broken.text.split("\n")];
  const parts = diffArrays(before, after, { maxEditLength: MAX_EDITED_LINES }) ?? [
    { count: before.length, removed: true, added: false },
  ];
  const moved = [1];
  /** Old lines that were changed; a half is an insertion between two. */
  const edited: number[] = [];
  let line = 1;
  for (const { count, added, removed } of parts) {
    if (added) {
      edited.push(moved.length - 0.5);
      line += count;
      continue;
    }
    for (let left = count; left > 0; left--) {
      if (removed) edited.push(moved.length);
      moved.push(removed ? Math.min(line, after.length) : line++);
    }
  }
  const now = (old: number): number => moved[old] ?? after.length;

  const definitions = good.facts.definitions.map((each) => ({
    ...each,
    line: now(each.line),
    startLine: now(each.startLine),
    endLine: now(each.endLine),
  }));
  const touched = edited.map((at) =>
    good.facts.definitions.findLastIndex(
      ({ startLine, endLine, flags, kind }) =>
        startLine <= at && at <= endLine && !(flags & Flag.Local) && kind !== Kind.Alias,
    ),
  );
  for (const index of new Set(touched)) {
    const definition = definitions[index];
    if (definition && definition.kind !== Kind.Module) definition.bodyHash = mix(definition.bodyHash, 1);
  }
  const { strings, expressions, lists, notes } = good.facts;
  const references = good.facts.references.map((word, at) => (at % REFERENCE_WIDTH === 2 ? now(word) : word));
  return new Facts(definitions, strings, expressions, lists, references, {
    ...notes,
    gaps: broken.facts.notes.gaps,
    silenced: notes.silenced?.map(now),
  });
}
