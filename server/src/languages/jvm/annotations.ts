// What annotations and names say about code that the platform, a framework or a test runner calls.
import { Flag } from "../../facts/facts";

const words = (text: string): Set<string> => new Set(text.trim().split(/\s+/));

/** They tell the compiler, a linter or a proxy something, and make nobody call or create what they are on. */
const PASSIVE = words(`
  Override Deprecated SuppressWarnings SafeVarargs FunctionalInterface Nullable NonNull NotNull Nonnull CheckForNull
  NullMarked Contract CheckReturnValue CanIgnoreReturnValue VisibleForTesting Beta Internal Experimental Immutable
  ThreadSafe NotThreadSafe GuardedBy SuppressFBWarnings SuppressLint InlineMe GwtCompatible GwtIncompatible Generated API
  Transactional Cacheable CacheEvict Async Timed PreAuthorize Valid
  Getter Setter Data Value Builder ToString EqualsAndHashCode AllArgsConstructor NoArgsConstructor RequiredArgsConstructor
  Slf4j SneakyThrows UtilityClass
  Suppress JvmStatic JvmOverloads JvmName JvmField JvmInline JvmSynthetic Throws OptIn PublishedApi Synchronized Volatile`);

const TEST = words(`
  Test ParameterizedTest RepeatedTest TestFactory TestTemplate Theory Property ArchTest RunWith Suite Factory`);
const INJECTED = words("Autowired Inject Resource EJB InjectMocks Spy SpyBean MockitoSpyBean");

/** Called on any object. */
const OBJECT_METHODS = words(`
  toString equals hashCode clone finalize readObject writeObject readResolve writeReplace readObjectNoData`);
/** The methods of the prelude's sealed types. */
const STANDARD_METHODS = words(`
  close compareTo compare iterator spliterator forEach hasNext next remove run call get accept test apply
  getMessage getLocalizedMessage getCause fillInStackTrace printStackTrace`);

const isActive = (annotation: string): boolean =>
  !PASSIVE.has(annotation) && !/^(Experimental|Delicate|Internal)/.test(annotation);

/** These say how a class is stored, checked or written out. That happens to instances which code is seen to make. */
const DESCRIBES_DATA =
  /^(Entity|Table|Embeddable|MappedSuperclass|Document|Column|Id|Transient|Inheritance|Discriminator\w+|Named\w+|Schema|Serializable|Parcelize|Composable|(Json|JSON|Xml|Api)\w*)$/;

export const needsExplaining = (annotation: string): boolean =>
  isActive(annotation) && !DESCRIBES_DATA.test(annotation);

/** An annotated class may be made by a container, a mapper or a runner. */
export const flagsOfAnnotatedType = (annotations: readonly string[]): Flag =>
  annotations.some(isActive) ? Flag.Implicit | Flag.MayRunOnLoad : Flag.None;

export function runsUnnamed(name: string, annotations: readonly string[], hasSupertypes: boolean): boolean {
  return annotations.some(isActive) || OBJECT_METHODS.has(name) || (hasSupertypes && STANDARD_METHODS.has(name));
}

export const marksTest = (annotations: readonly string[]): boolean => annotations.some((name) => TEST.has(name));
export const isInjected = (annotations: readonly string[]): boolean => annotations.some((name) => INJECTED.has(name));

/** The names that Surefire and Failsafe collect. */
export const isTestName = (className: string): boolean =>
  /^(Test|IT[A-Z])|(Tests?|TestCase|IT|ITCase|Spec)$/.test(className);

export const capitalised = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);
