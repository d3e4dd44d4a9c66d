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
