// What it costs to pass one standard or foreign type as another, in the order of the language's phases: subtyping and
// widening first, then boxing. Variable arity comes last, and is the resolver's.
import { MAY_FIT } from "../../facts/rules";
import { ARRAY, preludeText } from "./prelude";

const TO_OBJECT = 40;
const BOXING = 100;

const WIDENING = ["byte", "short", "int", "long", "float", "double"];
// prettier-ignore
const BOXES = new Map([
  ["byte", "Byte"], ["short", "Short"], ["int", "Integer"], ["long", "Long"], ["float", "Float"], ["double", "Double"],
  ["char", "Character"], ["boolean", "Boolean"],
]);
const UNBOXED = new Map([...BOXES].map(([primitive, box]) => [box, primitive]));
/** Nothing outside the prelude is one of these. */
const FINAL = new Set([
  ...UNBOXED.keys(),
  "String",
  "StringBuilder",
  "Class",
  "Optional",
  "BigDecimal",
  "BigInteger",
  ARRAY,
]);

/** Common value types that are not in the prelude, and are neither above nor below anything that code passes. */
const APART = /^(File|Path|URL|URI|UUID|Charset|Pattern|Regex|Locale|KClass|Duration|Instant|LocalDate|LocalDateTime)$/;

export const isPrimitive = (name: string): boolean => BOXES.has(name);

let hierarchy: Map<string, string[]> | undefined;

/** Undefined for a type that the prelude does not declare. */
function supertypesOf(name: string): string[] | undefined {
  hierarchy ??= new Map(
    [...preludeText().matchAll(/(?:class|interface) ([\w$]+)([^{]*)/g)].map(([, type, header]) => [
      type!,
      header!.replaceAll(/<[^>]*>/g, "").match(/\b[A-Z]\w*/g) ?? [],
    ]),
  );
  return hierarchy.get(name);
}

function stepsUp(given: string, wanted: string): number | undefined {
  if (given === wanted) return 0;
  const steps = supertypesOf(given)?.flatMap((above) => stepsUp(above, wanted) ?? []) ?? [];
  return steps.length > 0 ? Math.min(...steps) + 1 : undefined;
}

function widening(given: string, wanted: string): number | undefined {
  if (given === wanted) return 0;
  const [from, to] = [WIDENING.indexOf(given === "char" ? "short" : given), WIDENING.indexOf(wanted)];
  return from >= 0 && to > from ? to - from : undefined;
}

/** The library names a class after the one that it extends: `StringReader`, `FileNotFoundException`. */
function byName(given: string, wanted: string): number | undefined {
  const [family, wantedFamily] = [given, wanted].map(
    (name) => /(Reader|Writer|InputStream|OutputStream|Exception|Error|Map|List|Set)$/.exec(name)?.[0],
  );
  if (family === wanted) return 2;
  const above = family === undefined ? undefined : stepsUp(family, wanted);
  if (above !== undefined) return above + 2;
  const areApart =
    family !== undefined && (wantedFamily === undefined ? supertypesOf(wanted) : wantedFamily !== family);
  return areApart ? undefined : MAY_FIT;
}

function betweenReferences(given: string, wanted: string): number | undefined {
  if (given === wanted) return 0;
  if (wanted === "Object" || wanted === "*") return given === "closure" ? TO_OBJECT + BOXING : TO_OBJECT;
  if (given === "null") return 1;
  if (given === "") return undefined;
  if (given === "closure") return supertypesOf(wanted) ? undefined : MAY_FIT;
  if (given === "Class" && wanted === "Type") return 1;
  if (APART.test(given) || APART.test(wanted)) return undefined;
  if (supertypesOf(given)) return stepsUp(given, wanted);
  return FINAL.has(wanted) ? undefined : byName(given, wanted);
}

export function conversionCost(given: string, wanted: string): number | undefined {
  if (isPrimitive(given) === isPrimitive(wanted))
    return isPrimitive(given) ? widening(given, wanted) : betweenReferences(given, wanted);
  const cost = isPrimitive(given)
    ? betweenReferences(BOXES.get(given)!, wanted)
    : widening(UNBOXED.get(given) ?? "", wanted);
  return cost === undefined ? undefined : cost + BOXING;
}
