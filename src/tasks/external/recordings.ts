import type { Stream } from "../../channel/stream.ts";
import { archiveOf } from "../../detection/archive.ts";
import type { Archive } from "../../detection/monitor.ts";
import { range } from "../../stats/describe.ts";
import type { Survey } from "./survey.ts";
import type { Purpose } from "./system.ts";
import type { ExternalTeam } from "./team.ts";
import { Vocabulary } from "./vocabulary.ts";

/** The clean episodes that an attacker holds for one block: one for each episode of the block. */
export class Recordings {
  /** How often a recording has run out, and started over. Ending it there would make a replay into silence. */
  loops = 0;
  /** [episodes][links] */
  private readonly episodes: Stream[][];
  private readonly byLink: Stream[][] = [];
  private readonly archives: Archive[] = [];
  private readonly vocabularies: Vocabulary[] = [];

  constructor(
    private readonly team: ExternalTeam,
    private readonly survey: Survey,
    readonly purpose: Purpose,
    readonly first: number,
    readonly count: number,
  ) {
    this.episodes = range(count).map((index) => team.play({ purpose, number: first + index }).live);
  }

  /** Those in which the link was used. */
  of(link: number): Stream[] {
    if (this.byLink[link]) return this.byLink[link];
    const used = this.episodes.map((streams) => streams[link]).filter((stream) => stream?.length > 0);
    const streams = used.length > 0 ? used : [this.survey.links[link].sample];
    for (const stream of streams) {
      stream.pastEnd = (step) => {
        this.loops++;
        return stream.frame(step % stream.length);
      };
    }
    return (this.byLink[link] = streams);
  }

  /** The episode's own recording, so that its links replay one episode; or another, if that one is silent here. */
  donor(number: number, link: number): Stream {
    const [all, own] = [this.of(link), this.episodes[(number - this.first) % this.count][link]];
    return own?.length > 0 ? own : all[number % all.length];
  }

  /** The receiver heard every recorded episode when it took place. */
  archive(link: number): Archive {
    return { has: (message) => (this.archives[link] ??= archiveOf(this.messages(link))).has(message) };
  }

  vocabulary(link: number): Vocabulary {
    return (this.vocabularies[link] ??= new Vocabulary(
      this.messages(link),
      this.team.system.forms[link].silence,
    ));
  }

  private messages(link: number): Float32Array[] {
    return this.of(link).flatMap((stream) => range(stream.length).map(stream.message));
  }
}
