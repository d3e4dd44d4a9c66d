// Kotlin's calls and lambdas, and the scope functions, which say what `it` and `this` are.
import { LAST_ARGUMENT, ParameterFlag, Use } from "../../facts/facts";
import {
  ANY_ARGUMENTS,
  call,
  closure,
  content,
  expected,
  type Expression,
  foreign,
  ifHas,
  instance,
  member,
  named,
  parameter,
  received,
  UNKNOWN,
} from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { noteCall } from "../jvm/declarations";
import { BOOLEAN, INT, type JvmWalk, STRING } from "../jvm/walk";
import { expression, qualifiedCallee, receiverIn } from "./expressions";
import { calleeNamed, declareReceiver, methodOf, nameOf, self, THIS } from "./names";
import { bindVariable, statements } from "./statements";
import { maskedTypeArgument } from "./tokens";
import { typeArgumentsOf } from "./types";

/** What a lambda is expected to be. */
interface LambdaContext {
  wanted: Expression;
  /** The name of the function that it is passed to. */
  label?: string;
  it?: Expression;
  receiver?: Expression;
}

/** The library's functions whose lambdas have no receiver. Knowing them keeps the names inside those small. */
const WITHOUT_RECEIVER =
  /^(let|also|use|takeIf|takeUnless|lazy|run|repeat|require|check|forEach\w*|onEach|map(Not|Ind|Val|Key|To)\w*|map|flatMap|filter\w*|any|all|none|find|first\w*|last\w*|count|associate\w*|groupBy|sortedBy|joinToString|fold|getOrPut)$/;

export function lambda(w: JvmWalk, node: SyntaxNode, { wanted, label = "", it, receiver }: LambdaContext): Expression {
  return w.closure(() => {
    const declared = node.find("lambda_parameters")?.namedChildren;
    const valueAt = (position: number): Expression => (position === 0 ? it : undefined) ?? received(wanted, position);
    if (receiver) declareReceiver(w, receiver, label);
    else if (wanted !== UNKNOWN && !WITHOUT_RECEIVER.test(label))
      declareReceiver(w, ifHas(wanted, THIS, member(wanted, THIS)), label);
    // A lambda that takes nothing leaves the outer `it` in scope.
    const takesNothing = receiver !== undefined || /^(run|lazy|require|check|getOrPut|ifEmpty)$/.test(label);
    if (!declared && !takesNothing) w.declare("it", valueAt(0));
    const parameters = declared?.map((each, position) =>
      parameter("", bindVariable(w, each, valueAt(position)), ParameterFlag.None),
    );
    const result = statements(w, node.namedChildren.slice(declared ? 1 : 0), call(wanted));
    return closure(parameters ?? [parameter("it", UNKNOWN, ParameterFlag.Optional)], content(result));
  });
}

const lambdaIn = (node: SyntaxNode | undefined): SyntaxNode | undefined =>
  node?.type === "lambda_literal"
    ? node
    : node?.type === "labeled_expression"
      ? node.find("lambda_literal")
      : undefined;

/** Lambdas come last, since the other arguments may say what they receive. `invoke` is the call without them. */
export function argumentsOf(
  w: JvmWalk,
  list: SyntaxNode | undefined,
  invoke: (given: Expression[]) => Expression,
  trailing?: SyntaxNode,
  contextOf: (given: Expression[]) => Partial<LambdaContext> = () => ({}),
): Expression[] {
  const entries = (list?.namedChildren ?? []).map((argument) => ({
    keyword: argument.find("=") && nameOf(argument.children[0]!),
    node: argument.type === "value_argument" ? argument.lastNamed : argument,
  }));
  if (trailing) entries.push({ keyword: LAST_ARGUMENT, node: trailing });
  return w.passing(() => {
    const withKeyword = (value: Expression, at: number): Expression =>
      entries[at]!.keyword ? named(entries[at]!.keyword, value) : value;
    const plain = entries.map(({ node }, at) =>
      withKeyword(lambdaIn(node) ? closure(ANY_PARAMETERS, UNKNOWN) : expression(w, node), at),
    );
    return entries.map(({ keyword, node }, at) => {
      const literal = lambdaIn(node);
      if (!literal) return plain[at]!;
      const wanted = keyword && node !== trailing ? UNKNOWN : expected(invoke(plain), node === trailing ? -1 : at);
      return withKeyword(lambda(w, literal, { wanted, ...contextOf(plain) }), at);
    });
  });
}

const ANY_PARAMETERS = [parameter("", UNKNOWN, ParameterFlag.Rest)];

// prettier-ignore
const KNOWN_RESULTS = new Map([
  ["toString", STRING], ["hashCode", INT], ["equals", BOOLEAN], ["toInt", INT], ["toLong", foreign("long")],
  ["toDouble", foreign("double")], ["toFloat", foreign("float")],
]);

function scopeFunction(
  w: JvmWalk,
  name: string,
  receiver: Expression | undefined,
  given: Expression[],
): Partial<LambdaContext> {
  if (name === "with" && !receiver && given.length === 2) return { receiver: content(given[0]!) };
  if (name === "buildString" && !receiver) return { receiver: foreign("StringBuilder") };
  if (given.length !== 1) return {};
  if (/^(let|also|use|takeIf|takeUnless)$/.test(name)) return { it: content(receiver ?? self(w)) };
  return name === "apply" || (name === "run" && receiver) ? { receiver: content(receiver ?? self(w)) } : {};
}

export function invocation(w: JvmWalk, outer: SyntaxNode): Expression {
  const trailing = outer.find("annotated_lambda")?.find("lambda_literal");
  // `f(a) { … }` is one call, which the grammar makes two.
  const inner = outer.children[0]!;
  const node =
    trailing && !outer.find("value_arguments") && inner.type === "call_expression" && !inner.find("annotated_lambda")
      ? inner
      : outer;
  const callee = withoutPrefix(node.children[0]!);
  const at =
    callee.type === "identifier"
      ? callee
      : callee.type === "navigation_expression" && !callee.find("::")
        ? callee.lastNamed
        : undefined;
  const name = at ? nameOf(at) : "";
  const whole = at ? qualifiedCallee(w, callee) : expression(w, callee);
  const receiver = at && at !== callee && !whole ? receiverIn(w, callee) : undefined;
  const targetFor = (given: Expression[]): Expression =>
    whole ?? (receiver ? methodOf(w, receiver, name, given) : calleeNamed(w, name, given));

  // A reified type argument lets the callee make that type.
  const hidden = at && maskedTypeArgument(at);
  const hiddenType = hidden ? w.typeNamed(hidden.split(".")) : undefined;
  if (hiddenType) w.refer(Use.Value, hiddenType, at!);
  const typeArguments = hiddenType
    ? [instance(hiddenType)]
    : typeArgumentsOf(w, node, /^[A-Z]|Of$/.test(name) ? Use.Type : Use.Value);
  let scoped: Partial<LambdaContext> = {};
  const given = argumentsOf(
    w,
    node.find("value_arguments"),
    (plain) => call(targetFor(plain), plain, typeArguments),
    trailing,
    (plain) => {
      scoped = scopeFunction(w, name, receiver, plain);
      return { label: name, ...scoped };
    },
  );
  const target = targetFor(given);
  if (at) w.refer(Use.Call, target, at, given);
  if (at) noteCall(w, at, at === callee ? undefined : callee.firstNamed, node.find("value_arguments"), given);
  const subject = scoped.it ?? scoped.receiver;
  if (!subject || name === "buildString") return KNOWN_RESULTS.get(name) ?? call(target, given, typeArguments);
  return /^(let|use|run|with)$/.test(name) ? call(content(given.at(-1)!)) : subject;
}

/** The grammar binds `!` and `-` tighter than a call. */
function withoutPrefix(callee: SyntaxNode): SyntaxNode {
  const isPrefixed = callee.type === "unary_expression" && !callee.children[0]!.named;
  return isPrefixed && callee.lastNamed ? withoutPrefix(callee.lastNamed) : callee;
}

/** `::name`, `value::name` or `Type::name`. */
export function callableReference(w: JvmWalk, holder: Expression | undefined, at: SyntaxNode): Expression {
  const name = nameOf(at);
  const target = holder ? methodOf(w, instance(holder), name) : calleeNamed(w, name);
  w.refer(Use.Value, target, at);
  return closure(ANY_PARAMETERS, call(target, ANY_ARGUMENTS));
}
