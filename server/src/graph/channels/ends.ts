// The places where files provide and consume keys, read from their facts.
import { append } from "../../base/collections";
import { isOnChannel } from "../../facts/channels";
import { Use } from "../../facts/facts";
import { Edge, EdgeUse, type Entity, type SourceFile } from "../model";

export interface End {
  file: SourceFile;
  reference: number;
  owner: Entity;
  channel: string;
  /** Expressions of `file`. */
  subject: number;
  keys: number[];
}

/** By channel, in the order of the files and of the references in them. */
export class Ends {
  private readonly providers = new Map<string, End[]>();
  private readonly consumers = new Map<string, End[]>();

  constructor(files: readonly SourceFile[]) {
    for (const file of files) {
      const { facts } = file;
      for (let reference = 0; reference < facts.referenceCount; reference++) {
        const use = facts.use(reference);
        if (!isOnChannel(use)) continue;
        const [first, ...keys] = facts.items(facts.arguments(reference));
        const [channel, owner] = [facts.name(first!), file.entities[facts.owner(reference)]!];
        const end = { file, reference, owner, channel, subject: facts.target(reference), keys };
        append(use === Use.Provide ? this.providers : this.consumers, channel, end);
      }
    }
  }

  providing(channel: string): readonly End[] {
    return this.providers.get(channel) ?? [];
  }

  consuming(channel: string): readonly End[] {
    return this.consumers.get(channel) ?? [];
  }
}

export function edgeBetween({ file, reference, owner, channel }: End, provider: Entity): Edge {
  const edge = new Edge(file, reference, owner, provider, EdgeUse.Consume);
  edge.name = channel;
  return edge;
}
