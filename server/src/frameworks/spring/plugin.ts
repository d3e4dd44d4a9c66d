// Spring: the context that a test starts and the beans in it, events, and controllers.
import { Entry, Flag, Kind, Use } from "../../facts/facts";
import type { Declaration, JvmPlugin, JvmWalk } from "../../languages/jvm/plugin";
import { consume, provide, runsWith } from "../../syntax/channels";
import { controllerMember } from "./controllers";

/** The key is WHOLE, or SLICE for a test of one layer. */
const CONTEXT = "spring context";
const [WHOLE, SLICE] = ["whole", "slice"];

const STARTS_WHOLE = /^(SpringBootTest|ContextConfiguration|SpringJUnit(Web)?Config|ApplicationModuleTest)$/;
const STARTS_SLICE = /^(WebMvc|WebFlux|Data\w+|Jdbc|Jooq|Json|RestClient|GraphQl)Test$/;
/** A slice leaves these out, unless they implement something of Spring's, like a converter or a filter. */
const ONLY_IN_WHOLE = /^(Component|Service)$/;
const BEAN =
  /^(Component|Service|Repository|(Rest)?Controller(Advice)?|(Auto|Test)?Configuration|ConfigurationProperties|SpringBootApplication|Aspect|JsonComponent|Endpoint)$/;
/** Run by the context, or on behalf of a bean in it, at times that no test shows. */
const RUN_BY_CONTEXT =
  /^(Bean|PostConstruct|PreDestroy|Autowired|Scheduled|Around|Before|After\w*|Pointcut|\w+Listener|\w+Operation|(Pre|Post)(Persist|Update|Remove|Load))$/;

function explainType(w: JvmWalk, { draft, annotations }: Declaration): void {
  const names = annotations.map(({ name }) => name);
  const key = names.some((name) => STARTS_WHOLE.test(name))
    ? WHOLE
    : names.some((name) => STARTS_SLICE.test(name))
      ? SLICE
      : undefined;
  if (key) {
    consume(w, { channel: CONTEXT, keys: [key], at: draft.at });
    // An annotation of the project's own may stand for it.
    draft.entry |= Entry.Mention;
  }
  const stereotype = names.find((name) => BEAN.test(name));
  if (!stereotype) return;
  const isInSlices = !ONLY_IN_WHOLE.test(stereotype) || draft.supertypes.length > 0;
  for (const each of isInSlices ? [WHOLE, SLICE] : [WHOLE])
    provide(w, { channel: CONTEXT, keys: [each], at: draft.at, owner: draft });
}

function explainMember(w: JvmWalk, member: Declaration, holder: Declaration): void {
  const { draft, annotations } = member;
  const event = draft.parameters[0]?.operand?.operand;
  // A listener runs for whoever makes its event. Spring makes its own at start.
  if (
    event &&
    annotations.some(({ name }) => name.endsWith("EventListener")) &&
    !/^(Application|Context)\w+Event$/.test(event.name)
  ) {
    runsWith(w, draft, event, draft.at);
    draft.flags &= ~Flag.Implicit;
  } else if (holder.draft.entry && annotations.some(({ name }) => RUN_BY_CONTEXT.test(name)))
    draft.entry |= Entry.Framework;
  controllerMember(w, member, holder);
}

export const plugin: JvmPlugin = (w) =>
  /springframework|@\w+Mapping\b/.test(w.source)
    ? {
        declaration(declaration, holder) {
          if (declaration.draft.kind === Kind.Type) explainType(w, declaration);
          else if (holder) explainMember(w, declaration, holder);
        },
        call({ name, at, receiver, given }) {
          if (/^(SpringApplication\.run|runApplication)$/.test(receiver ? `${receiver}.${name}` : name))
            consume(w, { channel: CONTEXT, keys: [WHOLE], at });
          // A view reads what its model holds.
          if (/^(addAttribute|addObject)$/.test(name) || (name === "put" && receiver === "model"))
            for (const data of given.slice(-1)) w.refer(Use.Bind, data, at);
        },
      }
    : undefined;
