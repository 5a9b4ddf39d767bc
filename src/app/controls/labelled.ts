import { InputError } from "../../core/input-error.ts";

/** Runs a plan's parser. A refusal then names the control on screen, where it would name a path in the plan. */
export function labelled<Plan>(parse: () => Plan, labelOf: (field: string) => string | undefined): Plan {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const [path] = error.message.split(": ");
    const field = path
      .replace(/\[\d+\]/g, "")
      .replace(/\["(.+)"\]/, ".$1")
      .replace(/^conditions\./, "");
    const label = labelOf(field) ?? path;
    throw new InputError(label + error.message.slice(path.length));
  }
}
