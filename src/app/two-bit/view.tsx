import "./two-bit.css";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { checkAdapter } from "../../models/web-llm/adapter.ts";
import { Loaded, useAsync } from "../controls/async.tsx";
import { href, type Route } from "../frame/router.ts";
import { loadShipped } from "../results/shipped.ts";
import { RunHeading } from "../runs/run-heading.tsx";
import { RunResults } from "../runs/run-results.tsx";
import { ShippedResults } from "../runs/shipped-results.tsx";
import { useRun } from "../runs/watch.ts";
import { Controls } from "./controls.tsx";
import { type Form, formOf } from "./form.ts";
import { Sketch } from "./sketch.tsx";

export default function TwoBit({ params }: Route): JSX.Element {
  const adapter = useAsync(() => checkAdapter(false), []);
  const form = formOf(params, adapter.value?.software === false);
  const results = useRef<HTMLElement>(null);
  return (
    <>
      <h1>Can a language model tell a replayed message from a fresh one?</h1>
      <p class="lede">
        One model sees a letter and passes it to another. An influence score asks how much the message moved
        the answer, in the hope that a replay would stand out.{" "}
        <a href={href("notebook/two-bit")}>Read why it does not</a>.
      </p>
      <div class="two-bit">
        <Sketch form={form} />
        <Controls form={form} onStarted={() => results.current?.scrollIntoView({ block: "nearest" })} />
        <section ref={results} class="two-bit-results" aria-label="Results">
          <Outcome form={form} id={params.get("run") ?? undefined} />
        </section>
      </div>
    </>
  );
}

/** The reader's run over the shipped results of the chosen channel, or those alone. */
function Outcome({ form, id }: { form: Form; id?: string }): JSX.Element {
  const run = useRun(id);
  const plan = run?.record.plan;
  const { channel, variant } = plan && "sender" in plan ? plan.conditions[0] : form;
  const name = channel === "latent" && variant === "plain" ? "two-bit" : "two-bit-variants";
  const shipped = useAsync(async () => ({ name, summary: await loadShipped(name) }), [name]);
  if (run) {
    return (
      <>
        <RunHeading name={run.record.name} />
        <RunResults run={run} baseline={shipped.value?.summary} />
      </>
    );
  }
  return <Loaded state={shipped}>{(loaded) => <ShippedResults {...loaded} />}</Loaded>;
}
