// The registry of manifest readers. Where a folder has several manifests, the earliest here stands for the project.
import type { Ecosystem } from "../declarations";
import { cargo } from "./cargo";
import { cmake } from "./cmake";
import { dotnet } from "./dotnet";
import { go } from "./go";
import { gradle } from "./gradle";
import { kaikai } from "./kaikai";
import { maven } from "./maven";
import { mix } from "./mix";
import { npm } from "./npm";
import { python } from "./python";

export const ECOSYSTEMS: readonly Ecosystem[] = [cargo, go, mix, maven, gradle, dotnet, python, npm, kaikai, cmake];
