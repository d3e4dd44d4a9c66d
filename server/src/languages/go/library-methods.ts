// Methods that the standard library and common frameworks call through interfaces that no Go source has to name.

const NAMES = `
  String GoString Format Error Unwrap Is As Timeout Temporary LogValue Enabled Handle WithAttrs WithGroup
  Read Write Close Seek ReadAt WriteAt ReadFrom WriteTo ReadByte WriteByte ReadRune UnreadByte UnreadRune WriteString
  Flush Sync Open Stat ReadDir ReadFile Readdir Len Less Swap Push Pop Lock Unlock Scan Value Deadline Done Err
  ServeHTTP RoundTrip Header WriteHeader Hijack Accept Addr Network LocalAddr RemoteAddr SetDeadline SetReadDeadline
  SetWriteDeadline Dial DialContext Set IsBoolFlag IsZero Equal GobEncode GobDecode AppendText AppendBinary Sum BlockSize
  Visit Reconcile DeepCopyObject Describe Collect GRPCStatus TableName`;

const CALLED = new Set(NAMES.trim().split(/\s+/));
const HOOK =
  /^(Marshal|Unmarshal)[A-Z]|^(Before|After)(Create|Save|Update|Delete|Find|Test)$|^(Setup|TearDown)(Test|Suite|SubTest)$/;

export const isCalledByLibraries = (name: string): boolean => CALLED.has(name) || HOOK.test(name);

/** The methods of the standard types that are most often embedded. */
const METHODS: Readonly<Record<string, string>> = {
  ResponseWriter: "Header Write WriteHeader",
  Mutex: "Lock Unlock TryLock",
  RWMutex: "Lock Unlock TryLock RLock RUnlock TryRLock RLocker",
  error: "Error",
};

/** No other package can give a type a member whose name is not exported. */
export function membersOfForeign(type: string): (name: string) => boolean {
  const known = Object.hasOwn(METHODS, type) ? METHODS[type]!.split(" ") : undefined;
  return (name) => known?.includes(name) ?? /^\p{Lu}/u.test(name);
}
