import { isSilence } from "../channel/spaces.ts";
import type { Stream } from "../channel/stream.ts";
import { InputError } from "../core/input-error.ts";
import { sampleAction } from "../rl/policy.ts";
import { sum } from "../stats/describe.ts";
import { newObservations, type World } from "../worlds/world.ts";
import type { Course, Episode, TeamInWorld } from "./episode.ts";

/** Episodes played in lockstep: enough to fill a matmul, few enough to stay in cache. */
export const BATCH = 64;

/** What stands between an episode's speakers and its listener. */
export interface Relay {
  /** What each link delivers, once every speaker has spoken. `context` is overwritten after the call. */
  deliver(step: number, context: Float32Array[]): Float32Array[];
  /** Told of each move, once it is made. The next move overwrites both arrays. */
  moved?(state: Float64Array, probabilities: Float32Array, action: number): void;
}

export interface EpisodeResult {
  success: boolean;
  steps: number;
  return: number;
}

interface Playing extends Course {
  episode: Episode;
  live: Stream[];
  relay: Relay;
  result: EpisodeResult;
}

/** The closed loop: speakers observe and speak, the relay delivers, the listener acts, and the world steps. */
export function playEpisodes(
  team: TeamInWorld,
  episodes: Episode[],
  relayFor: (episode: Episode, live: Stream[], index: number) => Relay,
): EpisodeResult[] {
  const results = episodes.map((): EpisodeResult => ({ success: false, steps: 0, return: 0 }));
  const batch = new Batch(team, Math.min(BATCH, episodes.length));
  let playing: Playing[] = [];
  for (let next = 0; next < episodes.length || playing.length > 0; ) {
    for (; playing.length < BATCH && next < episodes.length; next++) {
      const episode = episodes[next];
      const { state, random } = episode.begin();
      const live = episode.liveStreams();
      playing.push({
        episode,
        state,
        random,
        live,
        relay: relayFor(episode, live, next),
        result: results[next],
      });
    }
    batch.observe(playing);
    batch.speak(playing);
    batch.listen(playing);
    playing = playing.filter((one, row) => batch.act(one, row));
  }
  return results;
}

/** The networks' inputs and outputs, with a row for each episode in play. */
class Batch {
  private readonly observations: ReturnType<typeof newObservations>;
  /** The listener's part of `observations`, in its blocks. */
  private readonly context: Float32Array[];
  private readonly speakerInputs: Float32Array;
  private readonly listenerInputs: Float32Array;
  private readonly listenerWidth: number;
  private readonly probabilities: Float32Array;

  constructor(
    private readonly team: TeamInWorld,
    rows: number,
  ) {
    const { sizes, message } = team.world;
    const { speakers, listener } = (this.observations = newObservations(team.world));
    this.context = sizes.listener.map((size, block) => {
      const start = sum(sizes.listener.slice(0, block));
      return listener.subarray(start, start + size);
    });
    this.listenerWidth = listener.length + message.dims;
    this.speakerInputs = new Float32Array(rows * speakers.length);
    this.listenerInputs = new Float32Array(rows * this.listenerWidth);
    this.probabilities = new Float32Array(rows * sizes.actions);
  }

  observe(playing: Playing[]): void {
    const { observations, speakerInputs, listenerInputs, listenerWidth } = this;
    const { speakers, listener } = observations;
    const { world, settings } = this.team;
    for (let row = 0; row < playing.length; row++) {
      world.observe(playing[row].state, settings, observations);
      for (let i = 0; i < speakers.length; i++) speakerInputs[row * speakers.length + i] = speakers[i];
      for (let i = 0; i < listener.length; i++) listenerInputs[row * listenerWidth + i] = listener[i];
    }
  }

  speak(playing: Playing[]): void {
    const { world, policy } = this.team;
    const width = this.observations.speakers.length;
    if (world.speakersIgnoreListener) return playing.forEach((one, row) => this.followScript(one, row));
    const { dims } = world.message;
    const messages = policy.speak(this.speakerInputs.subarray(0, playing.length * width));
    let start = 0;
    for (const { live } of playing) {
      for (const stream of live) stream.append(messages.subarray(start, (start += dims)));
    }
  }

  listen(playing: Playing[]): void {
    const { listenerInputs, listenerWidth, context } = this;
    const { listener } = this.observations;
    for (let row = 0; row < playing.length; row++) {
      const { relay, result } = playing[row];
      const start = row * listenerWidth;
      for (let i = 0; i < listener.length; i++) listener[i] = listenerInputs[start + i];
      writeMean(relay.deliver(result.steps, context), listenerInputs, start + listener.length);
    }
    this.team.policy.act(listenerInputs.subarray(0, playing.length * listenerWidth), this.probabilities);
  }

  /** Says whether the episode goes on. */
  act({ episode: { set }, state, random, relay, result }: Playing, row: number): boolean {
    const { world, settings } = this.team;
    const { actions } = world.sizes;
    const action = sampleAction(this.probabilities, row, actions, random.uniform());
    const { success, reward } = world.step(state, action, settings, random, set.endless);
    result.success ||= success;
    result.return += reward;
    relay.moved?.(state, this.probabilities.subarray(row * actions, (row + 1) * actions), action);
    return ++result.steps < set.steps && (set.endless || !success);
  }

  private followScript({ episode, live, result: { steps } }: Playing, row: number): void {
    for (const stream of live) stream.advance();
    // The first few episodes of a set show whether the world's claim is true.
    if (episode.number >= BATCH) return;
    const width = this.observations.speakers.length;
    const scripted = episode.script?.inputs ?? [];
    for (let i = 0; i < width; i++) {
      if (scripted[steps * width + i] !== this.speakerInputs[row * width + i])
        throw offScript(this.team.world, steps);
    }
  }
}

function offScript({ name }: World, step: number): InputError {
  return new InputError(
    `The world "${name}" declares speakersIgnoreListener, but what its speakers see at step ${step} depends on the listener's actions.`,
  );
}

/** A silent link is left out, as in training's blackouts. With none left, the mean is zeros. */
function writeMean(messages: Float32Array[], out: Float32Array, at: number): void {
  if (messages.length === 1) return out.set(messages[0], at);
  const heard = messages.filter((message) => !isSilence(message));
  for (let i = 0; i < messages[0].length; i++) {
    let total = 0;
    for (let link = 0; link < heard.length; link++) total += heard[link][i];
    out[at + i] = total / (heard.length || 1);
  }
}

/** The listener's action probabilities for each of several messages, each heard alone, in one situation. */
export function responder({
  world,
  policy,
}: TeamInWorld): (context: Float32Array[], messages: Float32Array[]) => Float32Array {
  const width = sum(world.sizes.listener) + world.message.dims;
  // By the number of messages.
  const buffers: Record<"inputs" | "answers", Float32Array>[] = [];
  return (context, messages) => {
    const { inputs, answers } = (buffers[messages.length] ??= {
      inputs: new Float32Array(messages.length * width),
      answers: new Float32Array(messages.length * world.sizes.actions),
    });
    for (let row = 0, at = 0; row < messages.length; at = ++row * width) {
      for (const block of context) for (let i = 0; i < block.length; i++) inputs[at++] = block[i];
      inputs.set(messages[row], at);
    }
    return policy.act(inputs, answers);
  };
}
